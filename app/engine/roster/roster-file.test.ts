import * as fc from 'fast-check';
import { strFromU8, strToU8, unzipSync, zipSync } from 'fflate';
import Papa from 'papaparse';
import { expect, test } from 'vitest';
import writeXlsx from 'write-excel-file/node';
import { readRoster } from './roster-file.ts';
import { localhostProblem } from '../setup/values.ts';

const read = async (file: string | Buffer) =>
  (await readRoster(Buffer.from(file))).rows.map(({ line, ...row }) => row);

const EXPECTED = [
  { name: '007', tags: ['3b', 'red'], profile: 'class', settings: { 'wifi.password': '00123456' } },
  { name: 'Zoë', tags: [], profile: null, settings: { 'wifi.password': 'a"b;c,d!' } },
];
const TABLE = [
  ['name', 'tags', 'profile', 'wifi.password'],
  ['007', 'red, 3b', 'class', '00123456'],
  ['Zoë', '', '', 'a"b;c,d!'],
];

test.each(
  Object.entries({
    clean: Papa.unparse(TABLE),
    'semicolons and a BOM': `\ufeff${Papa.unparse(TABLE, { delimiter: ';' })}`,
    'tabs and empty rows': Papa.unparse([[], TABLE[0], [], ['', ''], ...TABLE.slice(1)], { delimiter: '\t' }),
    "UTF-16, as Excel's Unicode Text": Buffer.from(
      `\ufeff${Papa.unparse(TABLE, { delimiter: '\t' })}`,
      'utf16le',
    ),
    'a total': `${Papa.unparse(TABLE)}\r\nTotal,2,,\r\n`,
    'a title': `sep=,\nName, class and boards\n\n${Papa.unparse(TABLE)}`,
    'other letter case and decomposed accents': Papa.unparse([
      ['NAME', ' Tags', 'Profile', 'Wi-Fi Password'],
      ...TABLE.slice(1),
    ]).normalize('NFD'),
    'spaces and overrides':
      'name, tags, profile, overrides\n007 , "RED; 3b", class, wifi.password=00123456\nZoë, , , "wifi.password=a""b;c,d!"',
  }),
)('a roster with %s reads the same', async (_name, text) => {
  expect(await read(text)).toEqual(EXPECTED);
});

test('so does a workbook, whichever sheet holds it', async () => {
  const sheets = [{ data: [['Notes']] }, { data: [['Class 3b'], [], ...TABLE] }];
  expect(await read(await writeXlsx(sheets).toBuffer())).toEqual(EXPECTED);
});

test('a number keeps the zeros that its format shows, or is refused', async () => {
  const workbook = (format: string) =>
    writeXlsx([
      ['name', 'wifi.password', 'heartbeat.minutes'],
      [{ value: 7, format }, { value: 12345678, format: '0000000000' }, 60],
    ]).toBuffer();
  expect(await read(await workbook('000'))).toMatchObject([
    { name: '007', settings: { 'wifi.password': '0012345678', 'heartbeat.minutes': '60' } },
  ]);
  await expect(read(await workbook('"Desk "00'))).rejects.toThrow('Format the column as text');
});

test("a formula's error in a workbook is refused, not read as empty", async () => {
  const parts = unzipSync(await writeXlsx(TABLE).toBuffer());
  const sheet = 'xl/worksheets/sheet1.xml';
  const failed = '<c r="D2" t="e"><f>VLOOKUP(A2,F:G,2)</f><v>#N/A</v></c>';
  parts[sheet] = strToU8(strFromU8(parts[sheet]).replace(/<c r="D2".*?<\/c>/, failed));
  await expect(read(Buffer.from(zipSync(parts)))).rejects.toThrow("Cell D2 holds a formula's error");
});

test('of two sheets that could each be the roster, neither is guessed', async () => {
  const sheets = ['3a', '3b'].map((sheet) => ({ sheet, data: TABLE }));
  await expect(read(await writeXlsx(sheets).toBuffer())).rejects.toThrow('"3a" and "3b"');
});

test('a name wrapped in its cell and full-width digits read as plain ones', async () => {
  expect(await read('name,heartbeat.minutes\n"desk\n12",６０')).toMatchObject([
    { name: 'desk 12', settings: { 'heartbeat.minutes': '60' } },
  ]);
});

test.each([
  ['name,wifi.password\nAda,#N/A', "Row 2: wifi.password holds the spreadsheet's error #N/A"],
  ['pupil\nAda', 'no header row'],
  ['name,telegram.allow\nAda,"123,456,789"', 'turned telegram.allow into a date or a number'],
  ['name;telegram.allow\nAda;-1 001 234 567', 'turned telegram.allow into a date or a number'],
  ['name,tags\nAda,a\nada,b', 'Row 3: "ada" is also the name in row 2'],
  ['name,tags\n,a', 'Row 2: It has no name'],
  ['name,tags\nAda,a,b', 'Row 2: It has more cells'],
  ['name,tags\nAda,"a\nBob,b', 'Row 2 has a quote'],
  ['name,llm.modle\nAda,x', '"llm.modle" is no setting'],
  ['name,wifi.password\nAda,1.23457E+11', 'Format the column as text'],
  [`name,ssid\nAda,${'班'.repeat(11)}`, '33 bytes long, and the limit is 32'],
  [Buffer.from('name\nZoë', 'latin1'), 'CSV UTF-8'],
])('%j is refused: %s', async (file, message) => {
  await expect(read(file)).rejects.toThrow(message);
});

test('any password comes through any separator', async () => {
  const password = fc.stringMatching(/^[!-~][ -~]{0,30}[!-~]$/).filter((text) => text !== '********');
  await fc.assert(
    fc.asyncProperty(password, fc.constantFrom(',', ';', '\t'), async (value, delimiter) => {
      const [row] = await read(Papa.unparse([TABLE[0], ['a', '', '', value]], { delimiter }));
      expect(row.settings).toEqual({ 'wifi.password': value });
    }),
    { seed: 8, numRuns: 300 },
  );
});

test('an address that a physical board would take for itself is named', () => {
  for (const url of [
    'http://localhost:11434/v1',
    'http://127.0.0.1:1234',
    'http://[::1]:80',
    'http://0.0.0.0',
  ]) {
    expect(localhostProblem({ 'llm.baseUrl': url })).toContain('the board itself');
  }
  expect(localhostProblem({ 'proxy.host': 'LOCALHOST' })).toContain('proxy.host');
  expect(
    localhostProblem({ 'llm.baseUrl': 'http://192.168.1.20:11434', 'proxy.host': 'localhost.lan' }),
  ).toBeNull();
});

test.for([
  ['<row r="1048576"><c r="XFD1048576"><v>1</v></c></row>', 'very far from the top left'],
  ['<row r="9"><c r="AAAAAAAAAAAAA9"><v>1</v></c></row>', 'damaged workbook'],
  ['<row r="1e12"></row>', 'damaged workbook'],
  ['<row r="9000"><c r="XFD9000" s="0"/></row>', null],
])('a cell far from the table does not fill the memory: %s', async ([row, refusal]) => {
  const parts = unzipSync(await writeXlsx([['name'], ['Desk']]).toBuffer());
  const name = 'xl/worksheets/sheet1.xml';
  parts[name] = strToU8(strFromU8(parts[name]).replace('</sheetData>', `${row}</sheetData>`));
  const rows = read(Buffer.from(zipSync(parts)));
  await (refusal ? expect(rows).rejects.toThrow(refusal) : expect(rows).resolves.toHaveLength(1));
});
