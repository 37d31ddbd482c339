import { setTimeout as sleep } from 'node:timers/promises';
import type { BoardStatus } from '../../app/api/records.ts';
import { startVirtualFleet } from '../../app/simulator/fleet.ts';
import type { VirtualBoard } from '../../app/simulator/virtual-board.ts';
import { scratchFolder, secondsFor, startMeasuredEngine, until } from './harness.ts';
import { report } from './report.ts';

interface Outage {
  name: string;
  begin: (board: VirtualBoard) => void;
  end: (board: VirtualBoard) => void | Promise<void>;
}

const OUTAGES: Outage[] = [
  { name: 'a frozen link', begin: (board) => board.freezeLink(), end: (board) => board.unfreezeLink() },
  { name: 'a power cut', begin: (board) => board.cutPower(), end: (board) => board.powerOn() },
  { name: 'a new address', begin: (board) => board.cutPower(), end: (board) => board.powerOn({ port: 0 }) },
];
/** Each board's outage begins at another point of its heartbeat, and lasts longer than the one before. */
const BOARDS_EACH = 10;

const fleet = await startVirtualFleet({ count: OUTAGES.length * BOARDS_EACH, light: true, pairable: true });
const engine = await startMeasuredEngine(scratchFolder());
const statuses = new Map<string, BoardStatus>();
engine.client.on('fleet.changed', ({ boards }) =>
  boards.forEach(({ id, status }) => statuses.set(id, status)),
);
for (const { id: boardId, host, port } of fleet.boards) {
  await engine.client.call('fleet.addAddress', { address: `${host}:${port}` });
  await engine.client.call('fleet.adopt', { boardId });
}

async function suffer({ begin, end }: Outage, board: VirtualBoard, index: number): Promise<[number, number]> {
  await sleep(1000 + index * 450);
  begin(board);
  const toOffline = await secondsFor(() => until(() => statuses.get(board.id) === 'offline'));
  await sleep(index * 3100);
  await end(board);
  return [toOffline, await secondsFor(() => until(() => statuses.get(board.id) === 'online'))];
}

await Promise.all(
  OUTAGES.map(async (outage, group) => {
    const boards = fleet.boards.slice(group * BOARDS_EACH, (group + 1) * BOARDS_EACH);
    const times = await Promise.all(boards.map((board, index) => suffer(outage, board, index)));
    const worst = (column: 0 | 1): number => Math.max(...times.map((pair) => pair[column]));
    report({
      name: `${outage.name}: shown offline, worst of ${BOARDS_EACH}`,
      value: worst(0),
      unit: 's',
      atMost: 10,
    });
    report({
      name: `${outage.name}: online again, worst of ${BOARDS_EACH}`,
      value: worst(1),
      unit: 's',
      atMost: 5,
    });
  }),
);
await engine.stop();
await fleet.close();
