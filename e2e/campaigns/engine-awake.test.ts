import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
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
  const [tools, held] = [tempFolder(), tempFolder()];
  // As for a service, which logind does not let block sleep.
  const standIn = `#!/bin/sh
    case "$1" in *sleep*) exit 1; esac
    for command; do :; done
    touch "${held}/$1"; "$command"; rm "${held}/$1"`;
  for (const name of ['systemd-inhibit', 'gnome-session-inhibit'])
    writeFileSync(join(tools, name), standIn, { mode: 0o755 });
  const place = { dataFolder: tempFolder(), env: { PATH: `${tools}:${process.env.PATH}` } };
  const locks = () => expect.poll(() => readdirSync(held).sort());

  const board = await startBoard({ bundle });
  const first = await startEngineProcess(place);
  await adopt(first.app, board);
  const afterDescriptor = writeFleetDescriptor(
    { protocol: PROTOCOL_VERSION, virtualOnly: false },
    Buffer.from(bundle),
  );
  const image = buildAppImage({ project: PROJECT_NAME, version: '1.1.0', afterDescriptor });
  const { sha256 } = await first.app.call('updates.addImage', { data: base64(image) });
  expect(readdirSync(held)).toEqual([]);
  const { id } = await first.app.call('rollouts.start', { sha256, boardIds: [board.id], watchSeconds: 2 });
  await locks().toEqual(['--inhibit', '--what=idle']);
  await first.kill();
  await locks().toEqual([]);

  const { app } = await startEngineProcess(place);
  await locks().toEqual(['--inhibit', '--what=idle']);
  expect(await followRollout(app, id)).toMatchObject({ boards: [{ result: 'updated' }] });
  await locks().toEqual([]);
});
