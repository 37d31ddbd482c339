import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import PQueue from 'p-queue';
import { expect, onTestFinished, test, vi } from 'vitest';
import type { FleetClient } from '../../app/api/client.ts';
import { startBoard } from '../support/board.ts';
import { tempFolder } from '../support/temp-folder.ts';
import { adopt, startEngineProcess } from '../support/engine-process.ts';
import { seededRandom } from './fuzz/mutate.ts';
import { rounds, SEED } from './size.ts';
import { announceFalsely, FALSE_ID_START } from './unruly/false-records.ts';
import {
  type Case,
  GATEWAY,
  GREETINGS,
  LOADERS,
  OVER_TLS,
  OVER_USB,
  STOCK_CONSOLE,
} from './unruly/faults.ts';
import {
  type Fault,
  type Mock,
  mockGateway,
  mockLoader,
  mockOverTls,
  mockOverUsb,
  mockStockConsole,
} from './unruly/mocks.ts';
import { startWitnesses } from './unruly/witnesses.ts';

const MEGABYTE = 1024 * 1024;
const HEAP_MEGABYTES = 160;
const RESIDENT_MEGABYTES = 1024;
/** Six mocks each store up to 64 MB of files, which search holds again as text and as an index. */
const DISK_MEGABYTES = 640;
const FAULTY_AT_ONCE = 3;
/** How long each goes on once it has been found out. */
const LINGER_MS = rounds(0, 6000);
/** The short size tries a seeded share of the faults, and always those that fill the logs. */
const ONE_IN = rounds(3, 1);
const LOG_FLOOD = /just within its traffic/;
const PATIENCE = { timeout: 300_000, interval: 100 };

type Start = (fault: Fault) => Promise<Mock>;

async function withMock(start: Start, fault: Fault, use: (mock: Mock) => Promise<unknown>) {
  const mock = await start(fault);
  await use(mock).finally(mock.close);
}

/** Adopts a sound mock, turns it faulty, and waits for the fleet to say so. */
const afterAdoption = (app: FleetClient, start: Start, fault: Case) =>
  withMock(start, fault, async ({ place, turnFaulty }) => {
    const [host, port] = place.split(':');
    const { id: boardId } = await (host === 'socket'
      ? app.call('usb.adopt', { port: place })
      : adopt(app, { host, port: Number(port) }));
    const shown = new Set<string>();
    const stopListening = app.on('fleet.changed', ({ boards }) => {
      for (const { id, status, problem } of boards)
        if (id === boardId) shown.add(`${status}: ${problem?.message ?? ''}`);
    });
    turnFaulty();
    if (fault.turnFails) {
      expect(await app.call('chat.send', { boardId, text: 'Hello' })).toMatchObject({
        state: 'failed',
        error: expect.stringMatching(fault.turnFails),
      });
    }
    const [status, reason] = fault.shows;
    await vi.waitFor(
      () => expect([...shown].join('\n')).toMatch(new RegExp(`^${status}: .*(${reason.source})`, 'm')),
      PATIENCE,
    );
    stopListening();
    await sleep(LINGER_MS);
  });

const refused = (start: Start, fault: Fault, reason: RegExp, call: (place: string) => Promise<unknown>) =>
  withMock(start, fault, async ({ place, turnFaulty }) => {
    turnFaulty();
    await expect(call(place)).rejects.toThrow(reason);
  });

function trialsOn(app: FleetClient) {
  const each = <One extends Partial<Case>>(
    way: string,
    cases: Record<string, One>,
    run: (one: One) => Promise<unknown>,
  ) =>
    Object.entries(cases).map(([name, one]) => ({
      name: `${way}: ${name}`,
      isSlow: one.isSlow,
      run: () => run(one),
    }));
  return [
    ...each('before pairing', GREETINGS, (one) =>
      refused(mockOverTls, one, one.shows[1], (address) => app.call('fleet.addAddress', { address })),
    ),
    ...each('TLS', OVER_TLS, (one) => afterAdoption(app, mockOverTls, one)),
    ...each('USB', OVER_USB, (one) => afterAdoption(app, mockOverUsb, one)),
    ...each('stock gateway', GATEWAY, (one) => afterAdoption(app, mockGateway, one)),
    ...each('stock console', STOCK_CONSOLE, (one) => afterAdoption(app, mockStockConsole, one)),
    ...each('loader', LOADERS, (one) =>
      refused(mockLoader, one, one.fails, (port) => app.call('flash.backup', { port })),
    ),
  ];
}

/** `MIMIFLEET_UNRULY` is a pattern for the names of the faults to try. */
test('faulty boards of every kind harm no other, under a cap on memory', { timeout: 1_800_000 }, async () => {
  const dataFolder = tempFolder();
  const { app, child } = await startEngineProcess({
    dataFolder,
    env: { NODE_OPTIONS: `--max-old-space-size=${HEAP_MEGABYTES}` },
  });
  const died = new Promise((_, reject) =>
    child.on('exit', (...how) => reject(new Error(`The engine ended: ${how.join(' ')}`))),
  );
  died.catch(() => undefined);
  const witnesses = await startWitnesses(app);
  const watched = new Set<string>();
  // As a window that has every board open.
  app.on('fleet.changed', ({ boards }) => {
    const before = watched.size;
    for (const { id, adopted } of boards) if (adopted) watched.add(id);
    if (watched.size > before) app.call('app.watch', { boardIds: [...watched] }).catch(() => undefined);
  });

  const ended = new AbortController();
  onTestFinished(() => ended.abort());
  const deaf = await mockLoader({});
  onTestFinished(deaf.close);
  const ports = [Number(new URL(deaf.place).port), ...witnesses.boards.map(({ port }) => port)];
  const announcing = announceFalsely(
    ports,
    witnesses.boards.map(({ id }) => id),
    ended.signal,
  );

  const only = process.env.MIMIFLEET_UNRULY;
  const random = seededRandom(`${SEED} order`);
  const trials = trialsOn(app)
    .filter(({ name }) => LOG_FLOOD.test(name) || (only ? new RegExp(only).test(name) : random(ONE_IN) === 0))
    .map((trial) => ({ ...trial, priority: random(1000) }));
  const queue = new PQueue({ concurrency: FAULTY_AT_ONCE });
  const failures: string[] = [];
  const tried = trials.map(({ name, isSlow, run, priority }) =>
    (isSlow ? run() : queue.add(run, { priority })).catch((error) =>
      failures.push(`${name}: ${error.message} ${error.actual ?? ''}`),
    ),
  );
  await Promise.race([Promise.all(tried), died]);
  expect(failures).toEqual([]);

  const newcomer = await startBoard({ light: true, mdns: true });
  const listed = async (start: string) =>
    (await app.call('fleet.list', {})).filter(({ id }) => id.startsWith(start));
  await vi.waitFor(
    async () => expect(await listed(newcomer.id)).toMatchObject([{ status: 'unpaired' }]),
    PATIENCE,
  );
  ended.abort();
  const falseBoards = await announcing;
  const falselyListed = (await listed(FALSE_ID_START)).length;
  expect(falselyListed).toBeGreaterThan(0);
  expect(falselyListed).toBeLessThan(200);
  const figures = await witnesses.stop();
  expect(figures.rounds).toBeGreaterThan(2);

  const diskBytes = readdirSync(dataFolder, { recursive: true }).reduce(
    (sum, name) => sum + (statSync(join(dataFolder, name), { throwIfNoEntry: false })?.size ?? 0),
    0,
  );
  const residentBytes =
    1024 * Number(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${child.pid}/status`, 'utf8'))[1]);
  const megabytes = {
    disk: Math.round(diskBytes / MEGABYTE),
    resident: Math.round(residentBytes / MEGABYTE),
  };
  console.log({ faults: trials.length, falseBoards, falselyListed, ...figures, megabytes });
  expect(megabytes.resident).toBeLessThan(RESIDENT_MEGABYTES);
  expect(megabytes.disk).toBeLessThan(DISK_MEGABYTES);

  expect((await app.call('logs.retention', {})).usedBytes).toBeGreaterThan(2 * MEGABYTE);
  expect((await app.call('logs.retention', { megabytes: 1 })).usedBytes).toBeLessThan(MEGABYTE);
  expect(await witnesses.countFirstLines()).toBe(2);
  expect(readFileSync(join(dataFolder, 'engine.log'), { encoding: 'utf8', flag: 'a+' })).not.toMatch(
    /TypeError|RangeError|SyntaxError/,
  );
});
