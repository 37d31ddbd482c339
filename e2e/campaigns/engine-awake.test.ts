import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { followRollout } from '../../app/api/follow-rollout.ts';
import { buildAppImage } from '../../app/formats/app-image.ts';
import { PROTOCOL_VERSION } from '../../firmware/protocol/constants.ts';
import { PROJECT_NAME, writeFleetDescriptor } from '../../firmware/protocol/image.ts';
import { startBoard } from '../support/board.ts';
import { base64 } from '../support/engine.ts';
import { tempFolder } from '../support/temp-folder.ts';
import { adopt, startEngineProcess } from '../support/engine-process.ts';

/** The computer is not kept awake for a virtual board, so this one says that it is real. */
const bundle = `${readFileSync('out/firmware/bundle.js', 'utf8')};
  const { start } = firmware;
  firmware = { start: (host) => start({ ...host, system: { ...host.system, boot: () => ({ ...host.system.boot(), virtual: false }) } }) };`;

test('an engine without a window keeps the computer awake for an update, and never past its own end', async () => {
  const tools = tempFolder();
  const held = join(tools, 'held');
  const standIn = `#!/bin/sh\necho "$1" > ${held}; shift 3; "$@"; rm ${held}\n`;
  writeFileSync(join(tools, 'systemd-inhibit'), standIn, { mode: 0o755 });
  const place = { dataFolder: tempFolder(), env: { PATH: `${tools}:${process.env.PATH}` } };
  const isHeld = () => expect.poll(() => existsSync(held) && readFileSync(held, 'utf8'));

  const board = await startBoard({ bundle });
  const first = await startEngineProcess(place);
  await adopt(first.app, board);
  const afterDescriptor = writeFleetDescriptor(
    { protocol: PROTOCOL_VERSION, virtualOnly: false },
    Buffer.from(bundle),
  );
  const image = buildAppImage({ project: PROJECT_NAME, version: '1.1.0', afterDescriptor });
  const { sha256 } = await first.app.call('updates.addImage', { data: base64(image) });
  expect(existsSync(held)).toBe(false);
  const { id } = await first.app.call('rollouts.start', { sha256, boardIds: [board.id], watchSeconds: 2 });
  await isHeld().toBe('--what=idle:sleep\n');
  await first.kill();
  await isHeld().toBe(false);

  const { app } = await startEngineProcess(place);
  await isHeld().toBe('--what=idle:sleep\n');
  expect(await followRollout(app, id)).toMatchObject({ boards: [{ result: 'updated' }] });
  await isHeld().toBe(false);
});
