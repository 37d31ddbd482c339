export interface Figure {
  name: string;
  value: number;
  unit: string;
  atMost?: number;
  atLeast?: number;
  /** Timed on the paced model, in place of a board. */
  simulated?: boolean;
}

/** Prints a figure beside its goal. A miss fails the run, once every figure has been printed. */
export function report({ name, value, unit, atMost, atLeast, simulated }: Figure): void {
  const missed = value > (atMost ?? Infinity) || value < (atLeast ?? -Infinity) || Number.isNaN(value);
  const goal =
    atMost === undefined ? (atLeast === undefined ? '' : `at least ${atLeast}`) : `at most ${atMost}`;
  const notes = [goal && `${missed ? 'MISSED' : 'met'}: ${goal}`, simulated && 'simulated'].filter(Boolean);
  const amount = Number.isInteger(value) ? String(value) : value.toFixed(2);
  console.log(`  ${name.padEnd(66)}${amount.padStart(10)} ${unit.padEnd(8)}${notes.join('; ')}`);
  if (missed) process.exitCode = 1;
}
