import { openAsBlob } from 'node:fs';
import { access, constants, stat } from 'node:fs/promises';
import type { Command } from 'commander';
import type { DataProgress, Holdings } from '../../api/app-data.ts';
import { fetchBackup, holdsData, sendBackup } from '../../api/backup-transfer.ts';
import type { FleetClient } from '../../api/client.ts';
import { FleetError } from '../../api/errors.ts';
import { sha256OfFile } from '../../engine/sha256.ts';
import { parsePath } from '../arguments.ts';
import { explainFailure } from '../local-file.ts';
import { checkNewFile, writeNewFile } from '../new-file.ts';
import { note } from '../output.ts';
import { passphraseOption, readPassphrase } from '../passphrase.ts';
import { agrees } from '../prompts.ts';
import { answer, connect } from '../session.ts';
import { counted, describeProgress, formatSize, formatTime } from '../text.ts';
import { addDataRepair } from './data-repair.ts';
import { addDataSetAside } from './data-set-aside.ts';

interface Options {
  passphraseFile?: string;
}

export function addData(program: Command): void {
  const data = program
    .command('data')
    .description("Back up, restore or repair the app's own data, pairings included");
  addDataBackup(data);
  addDataRestore(data);
  addDataRepair(data);
  addDataSetAside(data);
}

function addDataBackup(data: Command): void {
  const command = data
    .command('backup')
    .description('Write all that the app has stored to one file, under a passphrase')
    .argument('<file>', 'a new file', parsePath)
    .addOption(passphraseOption())
    .action(async (file: string, { passphraseFile }: Options) => {
      await checkNewFile(file);
      const passphrase = await readPassphrase(passphraseFile, 'new');
      const client = await connect(command);
      const report = followProgress(client);
      const backup = await client.call('data.backup', { passphrase });
      async function* pieces(): AsyncGenerator<Buffer> {
        for await (const piece of fetchBackup(client, backup, report)) yield Buffer.from(piece, 'base64');
      }
      await writeNewFile(file, pieces(), async (draft) => {
        if ((await sha256OfFile(draft)) !== backup.sha256)
          throw new FleetError('invalid', `${file} does not read back as it was written. Try another disk.`);
      });
      answer(command, { file, ...backup }, [
        `Wrote and checked ${file} (${formatSize(backup.size)}): ${describe(backup.holds)}.`,
        'Without the passphrase nobody can open it, and with it anybody can control your boards.',
      ]);
    });
}

function addDataRestore(data: Command): void {
  const command = data
    .command('restore')
    .description('Restore a backup. What the data folder holds is set aside, not deleted.')
    .argument('<file>', 'one that `data backup` wrote', parsePath)
    .addOption(passphraseOption())
    .action(async (path: string, { passphraseFile }: Options) => {
      const file = await openBackup(path);
      const passphrase = await readPassphrase(passphraseFile, 'known');
      const client = await connect(command, { evenIfRefusing: true });
      const present = await client.call('data.holdings', {});
      const warning = `The data folder holds ${present ? describe(present) : 'a database that cannot be read'}. That is set aside, and the backup takes its place.`;
      if (holdsData(present) && !(await agrees(command, warning, 'Restore?'))) return;
      await sendBackup(
        client,
        file,
        (piece) => Buffer.from(piece).toString('base64'),
        followProgress(client),
      );
      const restored = await client.call('data.restore', { passphrase });
      client.close();
      // The next engine puts the restored data in place, and shows that it opens.
      await connect(command);
      const { holds, madeAt, setAsideIn, pausedRollouts } = restored;
      answer(command, restored, [
        `Restored the backup of ${formatTime(madeAt)}: ${describe(holds)}.`,
        `What the data folder held before is in ${setAsideIn}.`,
        ...(pausedRollouts > 0 ? [`Paused ${counted(pausedRollouts, 'unfinished rollout')}.`] : []),
      ]);
    });
}

async function openBackup(path: string): Promise<Blob> {
  await access(path, constants.R_OK).catch((error: unknown) => {
    throw explainFailure(error, 'read', path);
  });
  if (!(await stat(path)).isFile()) throw new FleetError('invalid', `${path} is not a file.`);
  return openAsBlob(path);
}

/** Says what is being done, by phase and quarter. Gives the function for the phases that are this command's. */
function followProgress(client: FleetClient): (progress: DataProgress) => void {
  const shown = new Set<string>();
  const report = (progress: DataProgress): void => {
    const text = describeProgress(progress);
    if (!shown.has(text)) note(text);
    shown.add(text);
  };
  client.on('data.progress', report);
  return report;
}

function describe(holds: Holdings): string {
  const counts = {
    'file version': holds.fileVersions,
    profile: holds.profiles,
    skill: holds.skills,
    'firmware image': holds.images,
    'USB backup': holds.usbBackups,
  };
  const rest = Object.entries(counts).flatMap(([noun, count]) => (count > 0 ? counted(count, noun) : []));
  return [counted(holds.boards, 'board'), counted(holds.pairings, 'pairing'), ...rest].join(', ');
}
