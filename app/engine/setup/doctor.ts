import type { DoctorCause } from '../../../firmware/protocol/setup.ts';
import { ADVICE } from '../../api/advice.ts';
import type { Diagnosis } from '../../api/setup-records.ts';
import type { Member } from '../fleet/member.ts';

/** The board's own limits on each step add up to less. */
const DOCTOR_TIMEOUT_MS = 240_000;

const REMEDIES: Record<DoctorCause, string> = ADVICE.remedy;

export async function diagnose(member: Member, spend: boolean): Promise<Diagnosis> {
  const report = await member.linkFor('setup').call('doctor', { spend }, { timeoutMs: DOCTOR_TIMEOUT_MS });
  const remedies = new Map<string | null, string>(Object.entries(REMEDIES));
  const checks = report.checks.map((check) => ({ ...check, remedy: remedies.get(check.cause) ?? null }));
  return { checks, firstFailure: checks.find(({ outcome }) => outcome === 'failed') ?? null };
}
