/** Papa Parse's own pattern misses a cell of several lines, a sign after spaces, and the full-width signs. */
const FORMULA = /^\s*[=+\-@＝＋－＠]|^[\t\r\n]/;

/** Rows of CSV, in which no cell can become a formula. */
export async function csvRows(rows: unknown[][], options: { quotes?: true } = {}): Promise<string> {
  const { default: Papa } = await import('papaparse');
  return rows.length > 0 ? `${Papa.unparse(rows, { ...options, escapeFormulae: FORMULA })}\r\n` : '';
}

/** Without the byte order mark, Excel misreads a name that is not ASCII. */
export function csvFile(rows: string): string {
  return `\ufeff${rows}`;
}
