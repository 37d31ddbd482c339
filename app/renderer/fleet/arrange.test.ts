import { expect, test } from 'vitest';
import { filterBoards, sortBoards } from './arrange.ts';

const healthy = { status: 'online', problem: null, update: null, inboxSize: 0, address: null, tags: [] };
const boards = [
  { ...healthy, id: '24dcc3000001', name: 'Desk 10', version: '1.9.0', tags: ['lab'] },
  { ...healthy, id: '24dcc3000002', name: 'desk 2', version: '1.10.0', inboxSize: 1, tags: ['lab-2'] },
  { ...healthy, id: '24dcc300ab03', name: '温室', version: null, status: 'offline' },
];
const vitals = { '24dcc3000001': { freeKb: 90, rssi: -50 }, '24dcc3000002': { freeKb: 120, rssi: -80 } };
const names = (list) => list.map(({ name }) => name);

test.each([
  ['name', false, ['desk 2', 'Desk 10', '温室']],
  ['version', true, ['desk 2', 'Desk 10', '温室']],
  ['heap', true, ['desk 2', 'Desk 10', '温室']],
  ['signal', false, ['desk 2', 'Desk 10', '温室']],
  ['status', false, ['温室', 'desk 2', 'Desk 10']],
])('sorts by %s as a person would', (column, descending, expected) => {
  expect(
    names(
      sortBoards(
        boards,
        { column, descending },
        (id) => vitals[id],
        () => false,
      ),
    ),
  ).toEqual(expected);
});

test('a board with an alert rises above the healthy ones', () => {
  const online = ['a', 'b'].map((id) => ({ ...healthy, id, name: id }));
  const sorted = sortBoards(
    online,
    { column: 'status', descending: false },
    () => undefined,
    (id) => id === 'b',
  );
  expect(names(sorted)).toEqual(['b', 'a']);
});

test.each([
  ['  ', ['Desk 10', 'desk 2', '温室']],
  ['ＤＥＳＫ 1.9', ['Desk 10']],
  ['24:DC:C3:00:AB:03', ['温室']],
  ['lab', ['Desk 10', 'desk 2']],
  ['tag:LAB', ['Desk 10']],
  ['offline', ['温室']],
  ['.*', []],
])('the filter %j finds %j', (filter, expected) => {
  expect(names(filterBoards(boards, filter, ({ status }) => status))).toEqual(expected);
});
