import type { ErrorData } from '../api/errors.ts';

export const EXIT_FAILED = 1;
const EXIT_USAGE = 2;

export function exitStatusOf({ code }: ErrorData): number {
  return code === 'usage' ? EXIT_USAGE : EXIT_FAILED;
}
