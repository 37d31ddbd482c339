import { SETTING_KEYS, type SettingKey, type SettingValues } from '../../../firmware/protocol/settings.ts';
import { toErrorData } from '../../api/errors.ts';
import type { RosterRow } from '../../api/setup-records.ts';
import { foldName, nameProblem } from '../fleet/names.ts';
import { changeTags } from '../fleet/tags.ts';
import { type Cell, type Grid, MANGLED, readGrids, refuse } from './sheet.ts';
import { cleanValues } from '../setup/values.ts';

const MAX_ROWS = 5000;
const MAX_TITLE_ROWS = 100;

type Column = 'name' | 'tags' | 'profile' | 'overrides' | SettingKey;

const fold = (title: string): string => foldName(title).replace(/[^\p{L}\d]/gu, '');

const COLUMNS = new Map<string, Column>([
  ...(['name', 'tags', 'profile', 'overrides', ...SETTING_KEYS] as const).map(
    (key) => [fold(key), key] as const,
  ),
  ['boardname', 'name'],
  ['tag', 'tags'],
  ['settings', 'overrides'],
  ['ssid', 'wifi.ssid'],
  ['provider', 'llm.provider'],
  ['baseurl', 'llm.baseUrl'],
  ['model', 'llm.model'],
  ['apikey', 'llm.apiKey'],
]);
/** What an export adds, so that it can be read again without remarks. */
const EXPORTED = ['id', 'address', 'gateway'];
const GROUPS = new RegExp(
  `^(${SETTING_KEYS.flatMap((key) => /^\w+(?=\.)/.exec(key) ?? []).join('|')})[._]`,
  'i',
);

/** The line with which a spreadsheet sums a table up, or a chat ends one. */
const FOOTER = /^((grand )?total|sum|合计|总计)[:：]?$|^```/i;

const SHEET_ERROR = /^#(N\/A|NAME\?|(REF|VALUE|NUM|NULL|SPILL|DIV\/0)!)$/;

/** One id that a spreadsheet shows in thousands, which would be read as a list of strangers' ids. */
const GROUPED_DIGITS = /^-?\d{1,3}([,\s]\d{3})+$/;

export interface Row extends RosterRow {
  settings: SettingValues;
}

/** Reads a CSV or xlsx file with a row for each board. Throws `invalid`, naming the row. */
export async function readRoster(bytes: Buffer): Promise<{ rows: Row[]; remarks: string[] }> {
  const [table, ...others] = (await readGrids(bytes)).flatMap(findHeader).sort((a, b) => b.known - a.known);
  if (!table) refuse('It has no header row with a column called "name".');
  const { grid, at } = table;
  const elsewhere = others.filter((other) => other.grid.sheet !== grid.sheet);
  const rival = elsewhere.find(({ known }) => Math.floor(known) === Math.floor(table.known));
  if (rival) {
    refuse(
      `The sheets "${grid.sheet ?? ''}" and "${rival.grid.sheet ?? ''}" both look like a roster. Save the one that you mean by itself.`,
    );
  }
  if (grid.openQuoteAt)
    refuse(`Row ${grid.openQuoteAt} has a quote that is not closed, or that is not doubled inside quotes.`);
  const titles = (grid.rows[at] ?? []).map(titleOf);
  const columns = titles.map((title) => COLUMNS.get(fold(title)));
  const unknown = titles.filter(
    (title, index) => title && !columns[index] && !EXPORTED.includes(fold(title)),
  );
  const misspelt = unknown.find((title) => GROUPS.test(title));
  if (misspelt) refuse(`The column "${misspelt}" is no setting.`);
  const twice = columns.find((column, index) => column && columns.indexOf(column) !== index);
  if (twice) refuse(`It has two columns for ${twice}.`);

  const remarks = unknown.map((title) => `The column "${title}" is not used.`);
  for (const sheet of new Set(elsewhere.map((other) => other.grid.sheet)))
    remarks.push(`The sheet "${sheet ?? ''}" is not used.`);
  const last = grid.rows.findLastIndex((cells) => cells.some(titleOf));
  if (last > at && FOOTER.test(grid.rows[last]?.map(titleOf).find(Boolean) ?? '')) {
    remarks.push(`Row ${last + 1} is taken for the end of the table, and not for a board.`);
    grid.rows.length = last;
  }

  const rows = new Map<string, Row>();
  for (const [index, cells] of grid.rows.entries()) {
    const texts = cells.map(titleOf);
    const isHeader = columns.every(
      (column, place) => !column || COLUMNS.get(fold(texts[place] ?? '')) === column,
    );
    if (index <= at || isHeader || cells.every((cell, place) => cell !== MANGLED && !texts[place])) continue;
    try {
      if (texts.slice(titles.findLastIndex(Boolean) + 1).some(Boolean)) {
        throw new Error(
          'It has more cells than the header. Put quotes around a value that holds the separator.',
        );
      }
      const row = readRow(index + 1, columns, cells);
      const twin = rows.get(foldName(row.name));
      if (twin) throw new Error(`"${row.name}" is also the name in row ${twin.line}.`);
      rows.set(foldName(row.name), row);
    } catch (error) {
      refuse(`Row ${index + 1}: ${toErrorData(error).message}`);
    }
    if (rows.size > MAX_ROWS) refuse(`It has more than ${MAX_ROWS} rows.`);
  }
  if (rows.size === 0) refuse('It has no row below its header.');
  return { rows: [...rows.values()], remarks };
}

/** The first row that names the most columns. A title above it may happen to hold the word "name". */
function findHeader(grid: Grid): { grid: Grid; at: number; known: number }[] {
  return grid.rows.slice(0, MAX_TITLE_ROWS).flatMap((cells, at) => {
    const columns = cells.map((cell) => COLUMNS.get(fold(titleOf(cell))));
    // Of separators that find as many columns, the right one also parts the other titles.
    const known = columns.filter(Boolean).length + cells.length / (cells.length + 1);
    return columns.includes('name') ? { grid, at, known } : [];
  });
}

function titleOf(cell: Cell): string {
  return cell === MANGLED ? '' : cell.replace(/^[\s\u200b]+/, '').trimEnd();
}

function readRow(line: number, columns: (Column | undefined)[], cells: Cell[]): Row {
  const given: Partial<Record<Column, string>> = {};
  columns.forEach((column, place) => {
    const cell = cells[place] ?? '';
    if (column && (cell === MANGLED || (column === 'telegram.allow' && GROUPED_DIGITS.test(titleOf(cell))))) {
      throw new Error(
        `The spreadsheet has turned ${column} into a date or a number. Format the column as text, and type it again.`,
      );
    }
    if (column && SHEET_ERROR.test(titleOf(cell)))
      throw new Error(`${column} holds the spreadsheet's error ${titleOf(cell)}.`);
    if (column && titleOf(cell)) given[column] = titleOf(cell);
  });
  const { name = '', tags = '', profile, overrides = '', ...settings } = given;
  const problem = name ? nameProblem(label(name), []) : 'It has no name.';
  if (problem) throw new Error(problem);
  const listed = tags.split(/[,;|，；、\n]/).map(label);
  return {
    line,
    name: label(name),
    tags: changeTags(
      [],
      listed.filter((tag) => tag.trim()),
      [],
    ),
    profile: profile ? label(profile) : null,
    settings: cleanValues(addOverrides(settings, overrides)),
  };
}

/** Less the apostrophe with which an export keeps a cell from becoming a formula. */
function label(text: string): string {
  return text
    .normalize()
    .replace(/^'(?=[=+@-])/, '')
    .replace(/\s+/g, ' ');
}

/** `KEY=VALUE`, parted by line breaks or semicolons. A value may hold one, unless a key and `=` follow it. */
function addOverrides(settings: Record<string, string>, overrides: string): Record<string, string> {
  const all = new Map(Object.entries(settings));
  for (const part of overrides
    ? overrides.split(/[;,\s] {0,8}(?=(?:\w{1,16}\.\w{1,32}|timezone) ?=)/i)
    : []) {
    const [, typed = '', value] = /^([\w.]+) ?=(.*)$/s.exec(part) ?? [];
    if (value === undefined) throw new Error('Overrides are written as KEY=VALUE; KEY=VALUE.');
    const key = COLUMNS.get(fold(typed)) ?? typed;
    if (all.has(key)) throw new Error(`${key} is given twice.`);
    all.set(key, value.trim());
  }
  return Object.fromEntries([...all].sort(([a], [b]) => (a < b ? -1 : 1)));
}
