import type { Answer, Question } from 'dns-packet';
import makeMdns from 'multicast-dns';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { expect, onTestFinished, test } from 'vitest';
import { startBoard } from '../support/board.ts';
import { startApp, startPaired } from '../support/engine.ts';

const LOOPBACK = { interfaces: ['127.0.0.1'] };
const SERVICE = '_mimiclaw._tcp.local';

/** A responder that is told what to say, and owes nothing to the simulator's. */
async function startResponder(id: string, port: number, address = '127.0.0.1') {
  const mdns = makeMdns({ interface: '127.0.0.1', bind: '0.0.0.0' });
  onTestFinished(() => mdns.destroy());
  await once(mdns, 'ready');
  const instance = `Board ${id}.${SERVICE}`;
  const records: Answer[] = [
    { type: 'PTR', name: SERVICE, ttl: 4500, data: instance },
    { type: 'SRV', name: instance, ttl: 120, data: { target: `${id}.local`, port } },
    { type: 'TXT', name: instance, ttl: 4500, data: [`ID=${id}`, 'version=9.9'] },
    { type: 'A', name: `${id}.local`, ttl: 120, data: address },
  ];
  const onQuestion = (listener: (question: Question) => void) =>
    mdns.on('query', ({ questions }) => questions.forEach(listener));
  return { records, onQuestion, send: (answers: Answer[]) => mdns.respond({ answers }) };
}

test('a board is found by its announcement, and listed as unpaired', async () => {
  const app = await startApp(LOOPBACK);
  const board = await startBoard({ light: true, mdns: true, version: '1.2.3' });
  await app.untilStatus(board.id, 'unpaired');
  expect(await app.board(board.id)).toMatchObject({ adopted: false, virtual: true, version: '1.2.3' });
});

test('records that come one to a packet, last first, are put together', async () => {
  const board = await startBoard({ light: true });
  const { records, onQuestion, send } = await startResponder(board.id, board.port);
  onQuestion(({ name }) => name === SERVICE && records.toReversed().forEach((record) => send([record])));
  await (await startApp(LOOPBACK)).untilStatus(board.id, 'unpaired');
});

test('a responder that gives only what is asked is asked for the rest', async () => {
  const board = await startBoard({ light: true });
  const { records, onQuestion, send } = await startResponder(board.id, board.port);
  onQuestion(({ name, type }) => {
    const asked = records.filter((record) => record.name === name && record.type === type);
    if (asked.length > 0) send(asked);
  });
  await (await startApp(LOOPBACK)).untilStatus(board.id, 'unpaired');
});

test('a lost first query is made up for', async () => {
  const board = await startBoard({ light: true });
  const { records, onQuestion, send } = await startResponder(board.id, board.port);
  const firstQuery = new Promise<void>((resolve) => onQuestion(({ name }) => name === SERVICE && resolve()));
  const app = await startApp(LOOPBACK);
  await firstQuery;
  onQuestion(({ name }) => name === SERVICE && send(records));
  await app.untilStatus(board.id, 'unpaired');
});

test('a replayed record of a dead board leaves it offline', async () => {
  const { app, board, boardId } = await startPaired({}, LOOPBACK);
  const strangerId = `02${randomBytes(5).toString('hex')}`;
  const replays = [await startResponder(boardId, board.port), await startResponder(strangerId, 1)];
  await app.stop();
  await board.close();

  const again = await app.restart();
  const statuses = new Set<string>();
  again.on('fleet.changed', ({ boards }) => {
    for (const { id, status } of boards) if (id === boardId || id === strangerId) statuses.add(status);
  });
  for (const { records, onQuestion, send } of replays)
    onQuestion(({ name }) => name === SERVICE && send(records));
  await again.untilStatus(strangerId, 'offline');
  await again.call('fleet.survey', { waitMs: 20_000 });
  expect([...statuses]).toEqual(['offline']);
});

test("a dead board's record does not borrow the life of the board that now has its address", async () => {
  const { app, board } = await startPaired({}, LOOPBACK);
  const deadId = `02${randomBytes(5).toString('hex')}`;
  const { records, onQuestion, send } = await startResponder(deadId, board.port);
  onQuestion(({ name }) => name === SERVICE && send(records));
  await app.untilStatus(deadId, 'offline');
});
