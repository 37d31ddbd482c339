import { existsSync } from 'node:fs';
import { open, rm, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { Writable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import manifest from '../../../package.json' with { type: 'json' };
import type { DataBackup, Holdings } from '../../api/app-data.ts';
import type { FleetError } from '../../api/errors.ts';
import { KEY_FILE, parsePlace, PLACE_PREFERENCE, readKey } from '../secrets/data-key.ts';
import { sha256OfFile } from '../sha256.ts';
import { isIntact } from '../store/own-connection.ts';
import { preferenceQueries } from '../store/preference-queries.ts';
import { DATABASE_FILE } from '../store/database-files.ts';
import { damaged, meansDamaged } from '../store/storage-errors.ts';
import { type Entry, writeArchive } from './archive.ts';
import { FORMAT, type Label, LABEL_FILE, meter, readBackup, type Report } from './contents.ts';
import { countHoldings, withDatabase } from './database.ts';
import { LIBRARIES, listKeptFiles, USB_BACKUPS } from './layout.ts';
import type { ArchiveJob } from './jobs.ts';

const ATTEMPTS = 3;

/** Writes the job's archive while the engine goes on working, and reads it back. */
export async function makeBackup(job: ArchiveJob, report: Report): Promise<DataBackup> {
  const holds = await writeSteadily(job, report);
  await readBackup(job.archive, job.passphrase, ({ bytes }) => {
    const measured = meter('checking', bytes, report);
    const discard = (): Writable => new Writable({ write: (_chunk, _encoding, done) => done() });
    return Promise.resolve(({ content }) => pipeline(measured(content), discard()));
  });

  return { size: (await stat(job.archive)).size, sha256: await sha256OfFile(job.archive), holds };
}

/** A board that is erased or reset meanwhile takes its USB backups away from under the copy, which then begins anew. */
async function writeSteadily(job: ArchiveJob, report: Report): Promise<Holdings> {
  for (let attempt = 1; ; attempt++) {
    try {
      return await write(job, report);
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'ENOENT' || attempt === ATTEMPTS) throw error;
    } finally {
      await rm(join(job.scratch, DATABASE_FILE), { force: true });
    }
  }
}

async function write(job: ArchiveJob, report: Report): Promise<Holdings> {
  const { dataFolder, scratch } = job;
  report({ phase: 'copying', done: 0, total: 0 });
  // Listed before the snapshot, so that the key that they need is in it.
  const usbBackups = listKeptFiles(dataFolder, [USB_BACKUPS]);
  takeSnapshot(job);
  const files = [...usbBackups, ...listKeptFiles(dataFolder, LIBRARIES)];
  const { holds, place } = withDatabase(scratch, 'read', (db) => {
    const place = parsePlace(preferenceQueries(db).get(PLACE_PREFERENCE));
    return { holds: countHoldings(db, dataFolder, files), place };
  });
  const hasKey = place !== null || existsSync(join(dataFolder, KEY_FILE));
  const key = hasKey ? await readKey(dataFolder, place ?? { kind: 'file' }) : null;
  const label: Label = {
    format: FORMAT,
    version: manifest.version,
    madeAt: Date.now(),
    files: files.length + 1,
    bytes: holds.bytes,
  };

  const measured = meter('encrypting', label.bytes, report);
  async function* entries(): AsyncGenerator<Entry> {
    yield textEntry(LABEL_FILE, JSON.stringify(label));
    if (key) yield textEntry(KEY_FILE, key.toString('base64'));
    for (const name of [DATABASE_FILE, ...files]) {
      const file = await open(join(name === DATABASE_FILE ? scratch : dataFolder, name));
      try {
        const content = measured(file.createReadStream({ autoClose: false }));
        yield { name, size: (await file.stat()).size, content };
      } finally {
        await file.close();
      }
    }
  }
  await writeArchive(job.archive, job.passphrase, entries());
  return holds;
}

function takeSnapshot({ dataFolder, scratch }: ArchiveJob): void {
  const isDamaged = (): FleetError => damaged(join(dataFolder, DATABASE_FILE), 'no backup was made of it');
  try {
    // One read transaction. It leaves out free pages, and with them the remains of what was deleted.
    withDatabase(dataFolder, 'read', (db) => db.prepare('VACUUM INTO ?').run(join(scratch, DATABASE_FILE)));
    if (!withDatabase(scratch, 'read', isIntact)) throw isDamaged();
  } catch (error) {
    throw meansDamaged((error as NodeJS.ErrnoException).code) ? isDamaged() : error;
  }
}

function textEntry(name: string, text: string): Entry {
  const bytes = Buffer.from(text);
  return { name, size: bytes.length, content: [bytes] };
}
