export interface Timing {
  name: string;
  ms: number;
  atMostMs: number;
}

/** How many entries stand side by side. */
const ACROSS = 3;

/**
 * Measures a fleet of each size, and prints the timings as the Markdown table that docs/performance.md holds, reading down.
 * A miss is in bold, and fails the run.
 */
export async function reportTable(
  heading: string,
  sizes: number[],
  measure: (size: number) => Promise<Timing[]>,
): Promise<void> {
  const runs: Timing[][] = [];
  for (const size of sizes) runs.push(await measure(size));
  const entries = (runs[0] ?? []).map(({ name }, index) => [name, ...runs.map((run) => figure(run[index]))]);
  const header = [heading, ...sizes.map((size) => size.toLocaleString('en'))];
  const height = Math.ceil(entries.length / ACROSS);
  const across = (cells: (column: number) => string[]): void =>
    console.log(
      `| ${Array.from({ length: ACROSS }, (_, column) => cells(column).join(' | ')).join(' | ')} |`,
    );
  console.log();
  across(() => header);
  across(() => header.map((_, index) => (index === 0 ? '---' : '--:')));
  for (let row = 0; row < height; row++)
    across((column) => entries[column * height + row] ?? header.map(() => ''));
}

function figure({ ms, atMostMs }: Timing = { name: '', ms: NaN, atMostMs: 0 }): string {
  const text = Math.round(ms).toLocaleString('en');
  if (ms <= atMostMs) return text;
  process.exitCode = 1;
  return `**${text}**`;
}
