import { readdir, readFile, rename, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { gunzip, gzip } from 'node:zlib';
import type { SettingValues } from '../../../firmware/protocol/settings.ts';
import { FleetError, toErrorData } from '../../api/errors.ts';
import type { Backup, FlashAction } from '../../api/flashing.ts';
import { replaceFile } from '../disk.ts';
import type { SecretStore } from '../secrets/secret-store.ts';
import { kindOfApp } from './apps.ts';
import { ownersSettings } from './nvs-settings.ts';
import { ownersFiles, runningApp, type Snapshot, toSnapshot, wholeApp } from './snapshot.ts';

const UNFINISHED = 'unfinished.sealed';
/** Other programs leave files too, such as macOS's `._NAME.json` on a memory stick. */
const LISTING = /^(\d{8}-\d{6}-\d{3})\.json$/;
const ZLIB = { level: 1, chunkSize: 1 << 20 };

/** A rewrite that has begun. Until it ends, the backup is the truth and the board's flash is not. */
export interface Unfinished {
  backupId: string;
  touchesFiles: boolean;
  /** Settings that were in the old image, or were typed, and so are in no backup. */
  carried: SettingValues;
}

/** Each board's backups, sealed, as they hold its keys. One is listed only once it has been read back. */
export class Backups {
  readonly #folder: string;
  readonly #secrets: SecretStore;

  constructor(dataFolder: string, secrets: SecretStore) {
    this.#folder = join(dataFolder, 'backups');
    this.#secrets = secrets;
  }

  /** Newest first. */
  async list(boardId: string): Promise<Backup[]> {
    return Promise.all((await this.#ids(boardId)).map((id) => this.#describe(boardId, id)));
  }

  async save(boardId: string, reason: FlashAction, snapshot: Snapshot): Promise<Backup> {
    const { flash, nvs, spiffs } = snapshot;
    const at = Date.now();
    const id = idAfter((await this.#ids(boardId))[0], at);
    await this.#seal(boardId, `${id}.sealed`, (await promisify(gzip)(flash, ZLIB)).toString('base64'));
    if (!flash.equals(await this.#readFlash(boardId, id))) {
      throw new FleetError('data-folder', `The backup does not read back from ${this.#folder}.`);
    }
    const app = runningApp(snapshot);
    const backup: Backup = {
      id,
      boardId,
      at,
      reason,
      kind: kindOfApp(app),
      version: app?.version ?? null,
      hasFirmware: wholeApp(snapshot) !== undefined,
      files: ownersFiles(snapshot).length,
      settings: Object.keys(ownersSettings(nvs.entries)).length,
      problems: [...nvs.problems, ...spiffs.problems],
    };
    await this.#write(boardId, `${id}.json`, JSON.stringify(backup));
    return backup;
  }

  async load(boardId: string, id: string): Promise<Snapshot> {
    return toSnapshot(await this.#readFlash(boardId, id));
  }

  async unfinished(boardId: string): Promise<Unfinished | null> {
    return JSON.parse((await this.#open(boardId, UNFINISHED)) ?? 'null') as Unfinished | null;
  }

  begin(boardId: string, unfinished: Unfinished): Promise<void> {
    return this.#seal(boardId, UNFINISHED, JSON.stringify(unfinished));
  }

  finish(boardId: string): Promise<void> {
    return rm(join(this.#folder, boardId, UNFINISHED), { force: true });
  }

  /** Files a board's backups under another id. One that does not open goes along as it is. */
  async move(fromId: string, toId: string): Promise<void> {
    await this.finish(fromId);
    await rename(join(this.#folder, fromId), join(this.#folder, toId)).catch(ifNoBackups);
    for (const backup of await this.list(toId)) {
      const name = `${backup.id}.sealed`;
      const packed = await this.#open(toId, name, fromId).catch(() => undefined);
      if (packed) await this.#seal(toId, name, packed);
      await this.#write(toId, `${backup.id}.json`, JSON.stringify({ ...backup, boardId: toId }));
    }
  }

  async #ids(boardId: string): Promise<string[]> {
    const names = (await readdir(join(this.#folder, boardId)).catch(ifNoBackups)) ?? [];
    return names
      .flatMap((name) => LISTING.exec(name)?.[1] ?? [])
      .sort()
      .reverse();
  }

  async #describe(boardId: string, id: string): Promise<Backup> {
    const path = join(this.#folder, boardId, `${id}.json`);
    try {
      return JSON.parse(await readFile(path, 'utf8')) as Backup;
    } catch (cause) {
      const remedy = "Move it away to use the board's other backups.";
      throw new FleetError('data-folder', `${path} is damaged or cannot be read. ${remedy}`, { cause });
    }
  }

  async #readFlash(boardId: string, id: string): Promise<Buffer> {
    const packed = await this.#open(boardId, `${id}.sealed`);
    if (!packed) throw new FleetError('not-found', `The backup ${id} is missing from ${this.#folder}.`);
    return promisify(gunzip)(Buffer.from(packed, 'base64'), ZLIB);
  }

  async #open(boardId: string, name: string, sealedFor = boardId): Promise<string | undefined> {
    const path = join(this.#folder, boardId, name);
    const sealed = await readFile(path).catch(ifNoBackups);
    if (!sealed) return undefined;
    await this.#secrets.unlock();
    return this.#secrets.open(`${sealedFor}/${name}`, sealed).catch(() => {
      throw new FleetError('data-folder', `${path} is damaged, or was made with another data folder's key.`);
    });
  }

  async #seal(boardId: string, name: string, text: string): Promise<void> {
    await this.#write(boardId, name, await this.#secrets.seal(`${boardId}/${name}`, text));
  }

  async #write(boardId: string, name: string, content: string | Uint8Array): Promise<void> {
    await replaceFile(join(this.#folder, boardId, name), content).catch((cause: unknown) => {
      const { code, message } = toErrorData(cause);
      throw new FleetError(code, `The backup cannot be saved. ${message}`, { cause });
    });
  }
}

function ifNoBackups(error: unknown): undefined {
  if ((error as NodeJS.ErrnoException).code === 'ENOENT') return undefined;
  throw new FleetError('data-folder', `The backups cannot be read: ${toErrorData(error).message}.`);
}

/** Ids give the order, so after the clock has been set back they go on from the newest. */
function idAfter(newest: string | undefined, at: number): string {
  const last = Date.parse(
    newest?.replace(/^(....)(..)(..)-(..)(..)(..)-/, '$1-$2-$3T$4:$5:$6.').concat('Z') ?? '',
  );
  return new Date(last >= at ? last + 1 : at).toISOString().replace(/[-:Z]/g, '').replace(/[T.]/g, '-');
}
