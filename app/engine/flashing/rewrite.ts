import type { SettingValues } from '../../../firmware/protocol/settings.ts';
import { FleetError } from '../../api/errors.ts';
import { SECTOR_SIZE } from '../../formats/bytes.ts';
import { buildNvs } from '../../formats/nvs-writer.ts';
import { contentOf, findData, type Partition } from '../../formats/partition-table.ts';
import {
  BLOCK_SIZE,
  ERASE_COUNT_OFFSET,
  formatBlock,
  isUnusedBlock,
  wholeBlocks,
} from '../../formats/spiffs-pages.ts';
import { buildSpiffs, fitsName } from '../../formats/spiffs-writer.ts';
import { type NameLength, type SpiffsFile, visibleFiles } from '../../formats/spiffs.ts';
import { BOOT_REGION, withoutErasedSectors } from './image.ts';
import type { Session } from './job.ts';
import { withSettings } from './nvs-settings.ts';
import type { Secured } from './secure.ts';
import { type Snapshot, wholeApp } from './snapshot.ts';
import { erasedPart, type Part, writeParts } from './write-parts.ts';

export interface Firmware {
  /** All of `BOOT_REGION`. */
  boot: Buffer;
  /** The app, and the boot selection. */
  parts: Part[];
}

/** What is left out stays as the snapshot has it. */
export interface Change {
  firmware?: Firmware;
  nvs?: Part;
  /** The board's own settings that are in no backup. Whatever finishes this rewrite writes them. */
  carried?: SettingValues;
  spiffs?: Part;
  /** Nothing is written but the firmware's parts, which may cover the data partitions. */
  ignoresData?: true;
}

/**
 * Changes a board's data, with the board unable to start until all of it is verified. So no firmware ever sees
 * half a file system, and nothing on the board can move on from its backup. Gives the bytes written.
 */
export async function rewrite(session: Session, secured: Secured, change: Change): Promise<number> {
  const { backups, boardId, loader } = session;
  const { snapshot, backupId, resumed } = secured;
  const { boot, parts } = change.firmware ?? firmwareOf(snapshot);
  const carried = { ...resumed?.carried, ...change.carried };
  const nvs = change.nvs ?? settingsPart(snapshot, carried);
  const spiffs = change.spiffs ?? (resumed?.touchesFiles ? sameFilesPart(session, snapshot) : undefined);
  const data = change.ignoresData ? [] : [nvs, spiffs].filter((part) => part !== undefined);

  await backups.begin(boardId, {
    backupId,
    touchesFiles: change.ignoresData ?? spiffs !== undefined,
    carried,
  });
  await loader.erase({ offset: 0, size: SECTOR_SIZE });
  const written = await writeParts(session, [
    ...parts,
    ...data,
    { offset: SECTOR_SIZE, data: boot.subarray(SECTOR_SIZE) },
    { offset: 0, data: boot.subarray(0, SECTOR_SIZE) },
  ]);
  await backups.finish(boardId);
  return written;
}

/** Without an app, if the snapshot was taken without. */
export function firmwareOf(snapshot: Snapshot): Firmware {
  const { flash, partitions } = snapshot;
  const boot = contentOf(flash, BOOT_REGION);
  const slot = wholeApp(snapshot)?.partition;
  if (!slot) return { boot, parts: [] };
  const otadata = findData(partitions, 'otadata');
  const app = { offset: slot.offset, data: withoutErasedSectors(contentOf(flash, slot)) };
  return { boot, parts: otadata ? [app, rawPart(snapshot, otadata)] : [app] };
}

function rawPart({ flash }: Snapshot, partition: Partition): Part {
  return { offset: partition.offset, data: contentOf(flash, partition) };
}

/** The board's files under another name length. Undefined if they have it already, or there are none. */
export function convertedPart(
  session: Session,
  snapshot: Snapshot,
  nameLength: NameLength | null,
): Part | undefined {
  const { spiffs } = snapshot;
  if (!nameLength || !spiffs.nameLength || spiffs.nameLength === nameLength) return undefined;
  return filesPart(session, snapshot, visibleFiles(spiffs), nameLength);
}

/** A file system of these files, in place of the snapshot's. */
export function filesPart(
  { notes }: Session,
  over: Snapshot,
  files: SpiffsFile[],
  nameLength: NameLength,
): Part {
  const partition = findData(over.partitions, 'spiffs');
  if (!partition) throw new FleetError('unsupported', 'The board has no file system. Flash MimiClaw first.');
  for (const { path } of files.filter((file) => !fitsName(file.path, nameLength))) {
    notes.add(
      `${path} has too long a name for this firmware. It is not on the board, and stays in the history.`,
    );
  }
  const fitting = files.filter(({ path }) => fitsName(path, nameLength));
  const data = orFull(() => buildSpiffs(fitting, partition.size, nameLength));
  // A block that is unused before and after keeps its erase count, and so need not be written.
  const old = contentOf(over.flash, partition);
  for (let block = 0; block < wholeBlocks(data); block++) {
    if (!isUnusedBlock(data, block) || !isUnusedBlock(old, block)) continue;
    formatBlock(data, block, old.readUInt16LE(block * BLOCK_SIZE + ERASE_COUNT_OFFSET));
  }
  return { offset: partition.offset, data };
}

/** The snapshot's own file system. Only a damaged one was read byte for byte. */
function sameFilesPart(session: Session, snapshot: Snapshot): Part | undefined {
  const { spiffs, partitions } = snapshot;
  const partition = findData(partitions, 'spiffs');
  if (!partition) return undefined;
  if (spiffs.problems.length > 0) return rawPart(snapshot, partition);
  if (spiffs.state === 'blank') return erasedPart(partition);
  return filesPart(session, snapshot, spiffs.files, spiffs.nameLength ?? 64);
}

/** Unchanged settings keep their very bytes. */
export function settingsPart(snapshot: Snapshot, values: SettingValues): Part | undefined {
  const partition = findData(snapshot.partitions, 'nvs');
  if (!partition) return undefined;
  const entries = withSettings(snapshot.nvs.entries, values);
  if (entries === snapshot.nvs.entries) return rawPart(snapshot, partition);
  return { offset: partition.offset, data: orFull(() => buildNvs(entries, partition.size)) };
}

function orFull(build: () => Buffer): Buffer {
  try {
    return build();
  } catch (error) {
    throw error instanceof RangeError ? new FleetError('storage-full', error.message) : error;
  }
}
