import { FleetError } from '../../api/errors.ts';

/** Some forty times a roster of a thousand boards. */
const MAX_FILE_BYTES = 4 * 1024 ** 2;
const MAX_UNPACKED_BYTES = 32 * 1024 ** 2;
const SEPARATORS = [',', ';', '\t', '|'];
/** A spreadsheet keeps no more digits of a number. */
const EXACT_DIGITS = 15;

/** A cell whose text the spreadsheet has lost, by taking it for a date or a long number. */
export const MANGLED = Symbol('mangled');
export type Cell = string | typeof MANGLED;

export interface Grid {
  rows: Cell[][];
  /** The row, from 1, in which a quote opens that is never closed. */
  openQuoteAt?: number;
}

/** Each way in which the file may be meant: a workbook's sheets, or CSV text under each separator. */
export async function readGrids(bytes: Buffer): Promise<Grid[]> {
  if (bytes.length > MAX_FILE_BYTES) refuse(`It is larger than ${MAX_FILE_BYTES / 1024 ** 2} MB.`);
  return bytes.toString('latin1', 0, 4) === 'PK\x03\x04' ? readWorkbook(bytes) : readText(bytes);
}

export function refuse(reason: string): never {
  throw new FleetError('invalid', `The roster cannot be used. ${reason}`);
}

async function readText(bytes: Buffer): Promise<Grid[]> {
  const text = new TextDecoder().decode(bytes).replace(/\r\n?/g, '\n');
  if (/[\0\ufffd]/.test(text)) refuse('It is not UTF-8 text. Save it as "CSV UTF-8" or as .xlsx.');
  const { default: Papa } = await import('papaparse');
  return SEPARATORS.map((delimiter) => {
    // People put a space after the separator, and a quote counts only at the start of a cell.
    const cell = new RegExp(`(^|[${delimiter}]) *("(?:[^"]|"")*") *(?=[${delimiter}]|$)`, 'gm');
    const { data, errors } = Papa.parse<string[]>(text.replace(cell, '$1$2'), { delimiter, newline: '\n' });
    const rows = data.map((row) =>
      row.map((value) => (/^\s*\d[.,]\d+E\+\d\d\s*$/.test(value) ? MANGLED : value)),
    );
    return { rows, openQuoteAt: errors[0] && (errors[0].row ?? 0) + 1 };
  });
}

async function readWorkbook(bytes: Buffer): Promise<Grid[]> {
  const [{ unzipSync }, { default: readXlsx }] = await Promise.all([
    import('fflate'),
    import('read-excel-file/universal'),
  ]);
  try {
    let unpacked = 0;
    unzipSync(bytes, { filter: ({ originalSize }) => (unpacked += originalSize) < 0 });
    if (unpacked > MAX_UNPACKED_BYTES)
      refuse(`It unpacks to more than ${MAX_UNPACKED_BYTES / 1024 ** 2} MB.`);
    const sheets = await readXlsx<Cell>(bytes, { parseNumber: numberText });
    return sheets.map(({ data }) => ({ rows: data.map((row) => row.map(cellText)) }));
  } catch (error) {
    if (error instanceof FleetError) throw error;
    return refuse('It is a damaged workbook, or one of another kind. Save it as .xlsx or as "CSV UTF-8".');
  }
}

function numberText(stored: string): Cell {
  const value = Number(stored);
  return Math.abs(value) >= 10 ** EXACT_DIGITS ? MANGLED : String(Number(value.toPrecision(EXACT_DIGITS)));
}

function cellText(cell: unknown): Cell {
  if (cell === null) return '';
  if (typeof cell === 'boolean') return String(cell);
  return typeof cell === 'string' ? cell : MANGLED;
}
