/** `MIMIFLEET_SEED` tries other cases, or repeats those of a failure. */
export const SEED = Number(process.env.MIMIFLEET_SEED ?? 1);

/** CI sets `MIMIFLEET_CAMPAIGN=short`. */
export function rounds(short: number, full: number): number {
  return process.env.MIMIFLEET_CAMPAIGN === 'short' ? short : full;
}
