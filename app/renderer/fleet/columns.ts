/** In their order: each column's track, and the width of the table from which there is room for it. */
export const COLUMNS = {
  name: { track: 'minmax(0, 1fr)', from: 0 },
  status: { track: 'var(--status-width)', from: 0 },
  heap: { track: '132px', from: 480 },
  signal: { track: '80px', from: 680 },
  version: { track: 'minmax(64px, 0.3fr)', from: 600 },
  address: { track: '156px', from: 1100 },
  id: { track: '96px', from: 1300 },
  activity: { track: 'minmax(140px, 0.8fr)', from: 900 },
};
export type Column = keyof typeof COLUMNS;

export function columnsFor(width: number): Column[] {
  return (Object.keys(COLUMNS) as Column[]).filter((column) => width >= COLUMNS[column].from);
}
