import { FleetError } from '../../api/errors.ts';

/** Some forty times a roster of a thousand boards. */
const MAX_FILE_BYTES = 4 * 1024 ** 2;
const MAX_UNPACKED_BYTES = 32 * 1024 ** 2;
const STYLES = 'xl/styles.xml';
const SHEETS = 'xl/worksheets/';
/** From A1 to the last value, on all sheets. The library makes each of these, however empty. */
const MAX_CELLS = 4_000_000;
const ROW_OR_CELL = /<(?:\w+:)?(row|c)\s((?:[^<>"']|"[^"<]*"|'[^'<]*')*)>/g;
const SEPARATORS = [',', ';', '\t', '|'];
/** A spreadsheet keeps no more digits of a number. */
const EXACT_DIGITS = 15;
/** Each takes another reading of the workbook. */
const MAX_PADDING_FORMATS = 8;

/** A cell whose text the spreadsheet has lost, by taking it for a date or a long number. */
export const MANGLED = Symbol('mangled');
export type Cell = string | typeof MANGLED;

export interface Grid {
  rows: Cell[][];
  /** Its name in a workbook. */
  sheet?: string;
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
  const { legacyHookDecode } = await import('@exodus/bytes/encoding-lite.js');
  const text = legacyHookDecode(bytes).replace(/\r\n?/g, '\n');
  if (/[\0\ufffd]/.test(text)) refuse('It is not Unicode text. Save it as "CSV UTF-8" or as .xlsx.');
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
    const { [STYLES]: styles, ...parts } = unzipSync(bytes, {
      filter: ({ originalSize }) => (unpacked += originalSize) <= MAX_UNPACKED_BYTES,
    });
    if (unpacked > MAX_UNPACKED_BYTES)
      refuse(`It unpacks to more than ${MAX_UNPACKED_BYTES / 1024 ** 2} MB.`);
    let cells = 0;
    for (const [name, part] of Object.entries(parts)) {
      const xml = new TextDecoder().decode(part);
      if (name.startsWith(SHEETS)) refuseErrorCells(xml);
      cells += cellsSpanned(xml);
    }
    if (cells > MAX_CELLS)
      refuse(
        'It has a value very far from the top left of a sheet. Delete that, or copy the table to a new workbook.',
      );
    const read = async (dateFormat?: string): Promise<Grid[]> =>
      (await readXlsx<Cell>(bytes, { parseNumber: numberText, dateFormat })).map(({ sheet, data }) => ({
        sheet,
        rows: data.map((row) => row.map(cellText)),
      }));
    const grids = await read();
    // The library tells no cell's format, but takes the cells of one given format for dates.
    for (const format of paddingFormats(new TextDecoder().decode(styles))) {
      const marked = await read(format);
      for (const [index, grid] of grids.entries()) {
        grid.rows = grid.rows.map((row, y) =>
          row.map((cell, x) => (marked[index]?.rows[y]?.[x] === MANGLED ? padded(cell, format) : cell)),
        );
      }
    }
    return grids;
  } catch (error) {
    if (error instanceof FleetError) throw error;
    return refuse('It is a damaged workbook, or one of another kind. Save it as .xlsx or as "CSV UTF-8".');
  }
}

/** A cell that is only formatted costs nothing, and a row that is, about as much as three cells. */
function cellsSpanned(sheet: string): number {
  let [rows, filledRows, columns] = [0, 0, 0];
  for (const [, tag, attributes = ''] of sheet.matchAll(ROW_OR_CELL)) {
    const place = /\br\s*=\s*["']([^"']*)/.exec(attributes)?.[1] ?? '0';
    const [, letters = '', row] = /^([A-Z]{0,3})(\d{1,7})$/.exec(place) ?? [];
    if (row === undefined) throw new Error('A cell has no proper address.');
    rows = Math.max(tag === 'row' ? rows + 1 : rows, Number(row));
    if (tag === 'row' || attributes.endsWith('/')) continue;
    filledRows = rows;
    columns = Math.max(
      columns,
      Array.from(letters).reduce((sum, letter) => sum * 26 + parseInt(letter, 36) - 9, 0),
    );
  }
  return 3 * rows + filledRows * columns;
}

/** The library reads a formula's error as an empty cell, which would set a board up without that value. */
function refuseErrorCells(sheet: string): void {
  const [cell] = /<c [^<>]*\bt="e"[^<>]*>/.exec(sheet) ?? [];
  if (!cell) return;
  const place = /\br="(\w+)"/.exec(cell)?.[1];
  refuse(`${place ? `Cell ${place}` : 'A cell'} holds a formula's error, such as #N/A. Mend or clear it.`);
}

/** The number formats that show leading zeros, such as 000 or "Desk "00. */
function paddingFormats(styles: string): Set<string> {
  const codes = [...styles.matchAll(/ formatCode="([^"]{1,255})"/g)].map(([, code = '']) =>
    code.replaceAll('&quot;', '"').replaceAll('&amp;', '&'),
  );
  const formats = new Set(codes.filter((code) => /(^|[^.0])00/.test(code.replace(/\[.*?]|".*?"/g, ''))));
  if (formats.size > MAX_PADDING_FORMATS)
    refuse(`It has more than ${MAX_PADDING_FORMATS} number formats that add zeros. Save it as "CSV UTF-8".`);
  return formats;
}

function padded(cell: Cell, format: string): Cell {
  const isPlain = cell !== MANGLED && /^\d+$/.test(cell) && /^0+$/.test(format);
  return isPlain ? cell.padStart(format.length, '0') : MANGLED;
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
