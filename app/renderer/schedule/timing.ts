import type { JobTiming } from '../../api/memory-records.ts';
import { t } from '../locales/i18n.ts';
import { formatDateTime } from '../shared/format.ts';

export const UNIT_SECONDS = { second: 1, minute: 60, hour: 3600, day: 86_400 };
export type Unit = keyof typeof UNIT_SECONDS;
export const UNITS = Object.keys(UNIT_SECONDS) as Unit[];

export function inLargestUnit(seconds: number): { count: number; unit: Unit } {
  const unit = UNITS.findLast((each) => seconds % UNIT_SECONDS[each] === 0) ?? 'second';
  return { count: seconds / UNIT_SECONDS[unit], unit };
}

export function describeTiming(timing: JobTiming): string {
  if (timing.kind === 'at') return t('schedule.onceAt', { time: formatDateTime(timing.at) });
  const { count, unit } = inLargestUnit(timing.seconds);
  const every = t(`schedule.every.${unit}`, { count });
  return timing.localTime ? t('schedule.everyAt', { every, time: timing.localTime }) : every;
}
