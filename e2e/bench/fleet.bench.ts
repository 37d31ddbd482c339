import { setTimeout as sleep } from 'node:timers/promises';
import type { FleetClient } from '../../app/api/client.ts';
import type { Board, BoardStatus } from '../../app/api/records.ts';
import { runCli, scratchFolder, secondsFor, startMeasuredEngine, startSim, until } from './harness.ts';
import { openWindow } from './live-fleet.ts';
import { report } from './report.ts';

const COUNT = 1000;
/** Long enough to take in a write of every board's heap samples and a round of mDNS. */
const IDLE_SECONDS = 70;

async function untilAll(client: FleetClient, status: BoardStatus): Promise<void> {
  const statuses = new Map<string, BoardStatus>();
  const note = (boards: Board[]): void => boards.forEach((board) => statuses.set(board.id, board.status));
  client.on('fleet.changed', ({ boards }) => note(boards));
  note(await client.call('fleet.list', {}));
  await until(() => [...statuses.values()].filter((seen) => seen === status).length === COUNT);
}

async function secondsToUsableWindow(dataFolder: string): Promise<number> {
  const start = performance.now();
  const { app } = await openWindow(dataFolder);
  const seconds = (performance.now() - start) / 1000;
  await app.close();
  return seconds;
}

const sim = await startSim(COUNT, '--light', '--pairable');
const data = scratchFolder();
const seconds = (name: string, value: number, atMost?: number): void =>
  report({ name, value, unit: 's', atMost });

let listed = 0;
const listing = await secondsFor(async () => {
  listed = (JSON.parse(await runCli('list', '--json', '--data', data)) as unknown[]).length;
});
report({ name: 'boards that `list` finds by mDNS', value: listed, unit: '', atLeast: COUNT });
seconds('`list`, from no engine running', listing, 2);
seconds(
  '`adopt all`: found, paired and linked',
  await secondsFor(() => runCli('adopt', 'all', '--data', data)),
  20,
);

await sleep(2000);
const start = performance.now();
const engine = await startMeasuredEngine(data);
await untilAll(engine.client, 'online');
seconds('all linked, from the start of a new engine', (performance.now() - start) / 1000, 20);

const boards = await engine.client.call('fleet.list', {});
for (const { id } of boards) await engine.client.call('files.sync', { boardId: id });
const before = await engine.usage();
await sleep(IDLE_SECONDS * 1000);
const after = await engine.usage();
const online = (await engine.client.call('fleet.list', {})).filter(
  ({ status }) => status === 'online',
).length;
const load = (after.cpuMs - before.cpuMs) / IDLE_SECONDS / 10;
report({ name: `boards online after ${IDLE_SECONDS} s idle`, value: online, unit: '', atLeast: COUNT });
report({ name: 'engine while idle: processor', value: load, unit: '% core', atMost: 15 });
report({
  name: 'engine while idle: resident memory',
  value: after.residentBytes / 1e6,
  unit: 'MB',
  atMost: 400,
});
await engine.stop();

const launches: number[] = [];
for (let run = 0; run < 5; run++) launches.push(await secondsToUsableWindow(data));
seconds('window: launch until its rows show, median of 5', launches.sort((a, b) => a - b)[2] ?? NaN, 1.5);
sim.stop();
