import { SETTING_KEYS, type SettingValues } from '../../../firmware/protocol/settings.ts';
import { FleetError } from '../../api/errors.ts';
import type { Backup, RestoreReport } from '../../api/flashing.ts';
import type { AppDescriptor } from '../../formats/app-image.ts';
import type { SpiffsFile } from '../../formats/spiffs.ts';
import { nameLengthOf } from './apps.ts';
import { confirmBoot, rejoin } from './boot-check.ts';
import { recordFiles } from './history.ts';
import { idOf, inLoader, type Job, type Session } from './job.ts';
import { ownersSettings } from './nvs-settings.ts';
import { filesPart, rewrite, settingsPart } from './rewrite.ts';
import { secure } from './secure.ts';
import { ownersFiles, runningApp, type Snapshot, toSnapshot } from './snapshot.ts';

const SYNCED = 'synced';

type Report = Omit<RestoreReport, 'port' | 'notes'>;

interface Source {
  files: SpiffsFile[];
  /** Undefined leaves the board's own. */
  settings: SettingValues | undefined;
  from: string | null;
}

/** The target keeps its firmware, its key and its pairings. */
export async function restore(job: Job, sourceId: string, from: string | undefined): Promise<Report> {
  const backup = await chooseBackup(job, sourceId, from);
  const saved = backup && (await job.backups.load(sourceId, backup.id));
  const synced = await storedFiles(job, sourceId);
  if (!saved && synced.length === 0)
    throw new FleetError('not-found', 'That board has no backup and no stored files.');

  const { app, ...report } = await inLoader(job, (session) => {
    const sameBoard = session.boardId === sourceId;
    // The board itself mostly holds what was last synced. A replacement is best served by just that, and so is
    // a board whose backup is damaged, as the history has the last whole version of each file.
    const preferSynced = !sameBoard || Boolean(saved?.spiffs.problems.length);
    const useSynced = from === SYNCED || (!from && preferSynced && synced.length > 0);
    const files = saved && !useSynced ? ownersFiles(saved) : withRemains(synced, saved);
    for (const problem of saved ? [...saved.spiffs.problems, ...saved.nvs.problems] : [])
      job.notes.add(problem);
    // What a backup lacks may have been damaged, or compiled into stock and since carried over.
    const keepsRest = sameBoard && (backup?.kind === 'stock' || Boolean(saved?.nvs.problems.length));
    const settings = saved && {
      ...Object.fromEntries(keepsRest ? [] : SETTING_KEYS.map((key) => [key, ''])),
      ...ownersSettings(saved.nvs.entries),
    };
    return putBack(session, { files, settings, from: backup?.id ?? null });
  });
  if (!saved)
    job.notes.add('Settings come only from a backup, and there is none, so they were left as they were.');
  if (!app) job.notes.add('The board has no firmware. Flashing it will keep these files and settings.');
  await rejoin(job, app, app ? await confirmBoot(job, app) : false);
  return { id: idOf(job), result: 'restored', ...report };
}

async function putBack(
  session: Session,
  { files, settings, from }: Source,
): Promise<Omit<Report, 'id' | 'result'> & { app?: AppDescriptor }> {
  const secured = await secure(session, false);
  const { snapshot, backupId, resumed } = secured;
  const app = runningApp(snapshot);
  const nvs = settingsPart(snapshot, { ...resumed?.carried, ...settings });
  if (files.length === 0) {
    await rewrite(session, secured, { nvs });
    session.notes.add("There were no files to restore, so the board's own were left as they were.");
    return { app, backupId, from, files: 0 };
  }
  const spiffs = filesPart(session, snapshot, files, nameLengthOf(app) ?? snapshot.spiffs.nameLength ?? 64);
  await rewrite(session, secured, { nvs, spiffs });
  snapshot.flash.set(spiffs.data, spiffs.offset);
  const restored = toSnapshot(snapshot.flash);
  await recordFiles(session, restored, { asCurrent: true });
  return { app, backupId, from, files: restored.spiffs.files.length };
}

/** Adds what can be read of the backup's damaged files, where the history never had them whole. */
function withRemains(synced: SpiffsFile[], saved: Snapshot | undefined): SpiffsFile[] {
  if (!saved) return synced;
  const known = new Set([...synced, ...saved.spiffs.files].map(({ path }) => path));
  return [...synced, ...ownersFiles(saved).filter(({ path }) => !known.has(path))];
}

/** Passes over what a restore took of the board before replacing it, and backups of a board with nothing on it. */
async function chooseBackup(
  { backups }: Job,
  boardId: string,
  from: string | undefined,
): Promise<Backup | undefined> {
  const all = await backups.list(boardId);
  if (!from || from === SYNCED) {
    const usable = all.filter(({ reason, files, settings }) => reason !== 'restore' && files + settings > 0);
    // An erasing that is run again backs up the emptied board, on which the firmware has put its first files.
    const emptied = ({ reason, kind, settings }: Backup): boolean =>
      reason === 'flash' && kind === 'managed' && settings === 0;
    return usable.find((backup) => !emptied(backup)) ?? usable[0];
  }
  const named = all.find(({ id }) => id === from);
  if (!named) throw new FleetError('not-found', `That board has no backup ${from}.`);
  return named;
}

async function storedFiles({ services: { store } }: Job, boardId: string): Promise<SpiffsFile[]> {
  const { files } = await store.files.list(boardId);
  const read = await Promise.all(files.map(({ path }) => store.files.read(boardId, path)));
  return read.flatMap((file) =>
    file ? [{ path: file.path, data: Buffer.from(file.data), mtime: Math.floor(file.seenAt / 1000) }] : [],
  );
}
