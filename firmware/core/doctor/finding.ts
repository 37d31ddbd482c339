import type { DoctorCause, DoctorCheck, DoctorStep } from '../../protocol/setup.ts';

export type Finding = Omit<DoctorCheck, 'step'>;
export type Findings = Partial<Record<DoctorStep, Finding>>;

export const passed = (detail = ''): Finding => ({ outcome: 'passed', cause: null, detail });
export const failed = (cause: DoctorCause, detail: string): Finding => ({ outcome: 'failed', cause, detail });
export const untested = (detail = ''): Finding => ({ outcome: 'untested', cause: null, detail });
export const UNUSED: Finding = { outcome: 'unused', cause: null, detail: '' };
