import type { Diagnosis } from './setup-records.ts';

export function describeFailure({ detail, remedy }: Diagnosis['checks'][number]): string {
  return `${detail}. ${remedy ?? ''}`;
}
