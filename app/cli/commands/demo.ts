import type { Command } from 'commander';
import type { FleetClient } from '../../api/client.ts';
import { FleetError } from '../../api/errors.ts';
import { followRollout } from '../../api/follow-rollout.ts';
import { selectBoards } from '../boards.ts';
import { printAll } from '../output.ts';
import { describeRolloutBoards, progressPrinter } from '../rollout-view.ts';
import { answer, globalsOf, untilStopped } from '../session.ts';
import { indent } from '../text.ts';
import { runTurn } from '../turn.ts';
import { describePins } from './gpio.ts';
import { describeHeap } from './heap.ts';
import { describeBoards } from './list.ts';
import { logDescriber } from './logs.ts';

const PIN = 4;
const REQUEST = `Remember that the plants need water on Friday, and turn on pin ${PIN}`;
const MEMORY_PATH = 'memory/MEMORY.md';
const LOG_LINES = 6;

const INTRODUCTION = [
  'Mimi Fleet demo. The boards are virtual and run the real firmware logic; the model is scripted.',
  'It needs no key, stays on this computer, and keeps nothing.',
];
const NEXT_STEPS = [
  '',
  'Next: `mimifleet serve` shows the app in a browser, and `mimifleet sim --count 3 --pairable` runs boards to try commands on.',
];

export function addDemo(program: Command): void {
  const command = program
    .command('demo')
    .description('Show the main job on virtual boards')
    .action(async () => {
      const show = globalsOf(command).json ? (): void => undefined : printAll;
      const stopped = untilStopped();
      show(INTRODUCTION);
      const { openDemo } = await import('../../engine/demo.ts');
      const { startDemoFleet } = await import('../../simulator/demo-fleet.ts');
      const demo = await openDemo(startDemoFleet);
      const results = await Promise.race([tour(demo.client, show), stopped]).finally(() => demo.close());
      if (results) answer(command, { virtual: true, scripted: true, ...results }, NEXT_STEPS);
    });
}

/** Each step is headed by the command that does the same on a real fleet. */
async function tour(client: FleetClient, show: (lines: string[]) => void): Promise<object> {
  const say = (...lines: string[]): void => show(lines.map(indent));
  const step = (line: string): void => show(['', `$ mimifleet ${line}`]);

  const boards = await selectBoards(client, 'all', 'online');
  const [board] = boards;
  const [image] = await client.call('updates.library', {});
  if (!board || !image) throw new FleetError('internal', 'The demo fleet did not start.');
  const boardId = board.id;
  const name = /^[\w.-]+$/.test(board.name) ? board.name : `"${board.name}"`;

  step('list');
  say(...describeBoards(boards));

  step(`chat ${name} "${REQUEST}"`);
  const { reply, tools } = await runTurn(client, board, { text: REQUEST }, say);
  say(reply);

  step(`files cat ${name} ${MEMORY_PATH}`);
  await client.call('files.sync', { boardId });
  const { data } = await client.call('files.read', { boardId, path: MEMORY_PATH });
  const memory = Buffer.from(data, 'base64').toString();
  say(memory.trimEnd());

  step(`gpio ${name} ${PIN}`);
  const pins = (await client.call('gpio.list', { boardId })).filter(({ pin }) => pin === PIN);
  say(...describePins(pins));

  step(`heap ${name}`);
  const heap = await client.call('heap.read', { boardId });
  say(...describeHeap(heap));

  step(`logs ${name} --last ${LOG_LINES}`);
  const logs = await client.call('logs.query', { boardIds: [boardId], limit: LOG_LINES });
  say(...logs.map(logDescriber([board])));

  step(`update ${image.version} ${name}`);
  const { id } = await client.call('rollouts.start', { sha256: image.sha256, boardIds: [boardId] });
  const rollout = await followRollout(client, id, progressPrinter(say));
  say(...describeRolloutBoards(rollout));
  const failure = rollout.boards.find(({ result }) => result !== 'updated');
  if (failure) throw new FleetError('internal', `The demo's update did not succeed. ${failure.reason ?? ''}`);

  step('list');
  const updated = await selectBoards(client, 'all', 'online');
  say(...describeBoards(updated));
  return { boards: updated, chat: { reply, tools }, memory, pins, heap, logs };
}
