import { expect, test } from 'vitest';
import { filterBoards, sortBoards } from './arrange.ts';

const healthy = { status: 'online', problem: null, update: null, inboxSize: 0, address: null };
const boards = [
  { ...healthy, id: '24dcc3000001', name: 'Desk 10', version: '1.9.0' },
  { ...healthy, id: '24dcc3000002', name: 'desk 2', version: '1.10.0', inboxSize: 1 },
  { ...healthy, id: '24dcc300ab03', name: '温室', version: null, status: 'offline' },
];
const names = (list) => list.map(({ name }) => name);

test.each([
  ['name', false, ['desk 2', 'Desk 10', '温室']],
  ['version', true, ['desk 2', 'Desk 10', '温室']],
  ['status', false, ['温室', 'desk 2', 'Desk 10']],
])('sorts by %s as a person would', (column, descending, expected) => {
  expect(names(sortBoards(boards, { column, descending }))).toEqual(expected);
});

test.each([
  ['  ', ['Desk 10', 'desk 2', '温室']],
  ['ＤＥＳＫ 1.9', ['Desk 10']],
  ['24:DC:C3:00:AB:03', ['温室']],
  ['offline', ['温室']],
  ['.*', []],
])('the filter %j finds %j', (filter, expected) => {
  expect(names(filterBoards(boards, filter, ({ status }) => status))).toEqual(expected);
});
