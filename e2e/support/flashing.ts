import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { buildPartitionTable, STOCK_PARTITIONS } from '../../app/formats/partition-table.ts';
import { buildAppImage } from '../../app/formats/app-image.ts';
import { buildVirtualBootloader } from '../../app/simulator/virtual-image.ts';
import { PROTOCOL_VERSION } from '../../firmware/protocol/constants.ts';
import { PROJECT_NAME, writeFleetDescriptor } from '../../firmware/protocol/image.ts';
import type { TestBoard } from './board.ts';
import { base64, type TestApp } from './engine.ts';

/** Our firmware without the filler that stands for machine code, which keeps tests quick. */
export function smallApp(version: string, script?: string): Buffer {
  const bundle = script ?? readFileSync(join(import.meta.dirname, '../../out/firmware/bundle.js'), 'utf8');
  const afterDescriptor = writeFleetDescriptor(
    { protocol: PROTOCOL_VERSION, virtualOnly: true },
    Buffer.from(bundle),
  );
  return buildAppImage({ project: PROJECT_NAME, version, afterDescriptor });
}

export function sourceOf(files: Record<string, Uint8Array>) {
  return { files: Object.entries(files).map(([name, bytes]) => ({ name, data: base64(bytes) })) };
}

export function releaseOf(app: Buffer, partitions = STOCK_PARTITIONS) {
  return sourceOf({
    'boot.bin': buildVirtualBootloader(),
    'table.bin': buildPartitionTable(partitions),
    'app.bin': app,
  });
}

export async function flashOne(
  app: TestApp,
  port: string,
  source: ReturnType<typeof sourceOf>,
  erase?: boolean,
) {
  const [outcome] = await app.call('flash.write', { ports: [port], source, erase });
  return outcome;
}

/** All that the owner has on a board, in a form that `toEqual` and `toMatchObject` compare quickly. */
export function dataOf(board: TestBoard) {
  return {
    files: Object.fromEntries(
      board.files.paths().map((path) => [path, board.files.get(path)!.toString('latin1')]),
    ),
    settings: Object.fromEntries(
      board.settings.list().map(({ namespace, key, value }) => [`${namespace}/${key}`, value]),
    ),
  };
}

/** Calls `act` when a job first enters this phase. */
export function atPhase(app: TestApp, phase: string, act: () => void): void {
  const stop = app.on('flash.progress', (progress) => {
    if (progress.phase !== phase) return;
    stop();
    act();
  });
  onTestFinished(stop);
}
