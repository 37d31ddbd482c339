import { mkdtempSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { stockPartition } from '../../app/formats/partition-table.ts';
import { startVirtualFleet } from '../../app/simulator/fleet.ts';
import type { BoardOptions } from '../../app/simulator/options.ts';
import type { VirtualBoard } from '../../app/simulator/virtual-board.ts';
import { readBuiltInBundle, writeVirtualRelease } from '../../app/simulator/virtual-image.ts';
import { buildFiles, buildSource, timeEsptool } from '../peers/esptool.ts';
import { readFixture } from '../peers/fixtures.ts';
import { openPty } from '../peers/pty.ts';
import { scratchFolder, secondsFor, startMeasuredEngine } from './harness.ts';
import { report } from './report.ts';

const SPIFFS = stockPartition('spiffs');
const scratch = scratchFolder();

await using cleanups = new AsyncDisposableStack();
const engine = cleanups.adopt(await startMeasuredEngine(scratchFolder()), (started) => void started.stop());

/** Both sides go through a pty, as esptool reads a socket a byte at a time. */
async function plugIn(count: number, options: BoardOptions): Promise<string[]> {
  const fleet = await startVirtualFleet({ count, paced: true, light: true, mdns: false, ...options });
  cleanups.defer(() => fleet.close());
  const connect = async (board: VirtualBoard): Promise<string> =>
    cleanups.adopt(await openPty(board, mkdtempSync(join(scratch, 'port-'))), ({ pull }) => pull()).path;
  return Promise.all(fleet.boards.map(connect));
}

function compare(name: string, ours: number, esptool: number, atLeast: number): void {
  report({ name: `${name}: esptool`, value: esptool, unit: 's', simulated: true });
  report({ name: `${name}: Mimi Fleet`, value: ours, unit: 's', simulated: true });
  report({ name: `${name}: gain`, value: esptool / ours, unit: 'times', atLeast, simulated: true });
}

async function backUp(name: string, atLeast: number): Promise<void> {
  const dump = readFixture('stock-board').bytes;
  const { bytes, manifest } = readFixture(name);
  if (bytes.length === SPIFFS.size) dump.set(bytes, SPIFFS.offset);
  const from = join(scratchFolder(), 'dump.bin');
  writeFileSync(from, dump);
  const [port = '', theirs = ''] = await plugIn(2, { stock: 'latest', from });
  const [ours, esptool] = await Promise.all([
    secondsFor(async () => {
      const { result, files } = await engine.client.call('flash.backup', { port });
      if (result !== 'good' || files !== manifest.files.length)
        throw new Error(`${name} was not backed up whole.`);
    }),
    timeEsptool(theirs, 'read-flash', '--no-progress', `${SPIFFS.offset}`, `${SPIFFS.size}`, `${from}.read`),
  ]);
  compare(`Backing up ${name}`, ours, esptool.seconds, atLeast);
}

/** From the first board's connecting until the last is verified, which is when it is told to boot. */
async function flash(folder: string, ports: string[]): Promise<number> {
  let [start, end] = [Infinity, NaN];
  const stop = engine.client.on('flash.progress', ({ phase }) => {
    start = Math.min(start, performance.now());
    if (phase === 'booting') end = performance.now();
  });
  const outcomes = await engine.client.call('flash.write', { ports, source: buildSource(folder) });
  stop();
  if (outcomes.some(({ result }) => result !== 'flashed')) throw new Error(JSON.stringify(outcomes));
  return (end - start) / 1000;
}

await backUp('stock-board', 5);
await backUp('spiffs-aged', 2);

const [first, changed] = [scratchFolder(), scratchFolder()];
await writeVirtualRelease(first, { version: '2.0.0' });
// At the very start, where it moves all of the script.
await writeVirtualRelease(changed, {
  version: '2.0.1',
  bundle: `// A change.\n${await readBuiltInBundle()}`,
});
const [port = '', theirs = '', ...eight] = await plugIn(10, { blank: true });
const sideBySide = async (name: string, folder: string, atLeast: number): Promise<number> => {
  const written = timeEsptool(theirs, 'write-flash', '--no-progress', ...buildFiles(folder).flat());
  const [ours, esptool] = await Promise.all([flash(folder, [port]), written]);
  compare(name, ours, esptool.seconds, atLeast);
  return ours;
};
const one = await sideBySide('First flash', first, 1);
await sideBySide('Reflash after an agent change', changed, 3);
const ratio = (await flash(first, eight)) / one;
report({
  name: 'First flash of 8 boards, against one',
  value: ratio,
  unit: 'times',
  atMost: 1.3,
  simulated: true,
});
