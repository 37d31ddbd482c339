// What writing an image changes on a board, in each of the ways that its data can be treated.
import { FleetError } from '../../api/errors.ts';
import { appSlots } from '../../formats/boot-order.ts';
import { SECTOR_SIZE } from '../../formats/bytes.ts';
import { contentOf, findData, FLASH_SIZE, type Partition } from '../../formats/partition-table.ts';
import { readSpiffs } from '../../formats/spiffs.ts';
import { nameLengthOf } from './apps.ts';
import { BOOT_REGION, type FlashImage } from './image.ts';
import type { Session } from './job.ts';
import { place } from './placement.ts';
import { type Change, convertedPart, type Firmware } from './rewrite.ts';
import type { Snapshot } from './snapshot.ts';
import { erasedPart, md5Hex, type Part } from './write-parts.ts';

/** Also retires an app of another kind in a spare slot, which the board could otherwise fall back on. */
export function firmwareFor(
  session: Session,
  image: FlashImage,
  snapshot: Snapshot,
  erase: boolean,
): { firmware: Firmware; partitions: readonly Partition[] } {
  const { parts, partitions } = place(image, snapshot, session.boardId, erase);
  const strangers = appSlots(partitions)
    .slice(1)
    .filter(({ offset }) =>
      snapshot.apps.some(
        (app) => app.partition.offset === offset && app.descriptor.project !== image.descriptor.project,
      ),
    )
    .map(({ offset }) => erasedPart({ offset, size: SECTOR_SIZE }));
  const boot = image.boot?.bytes ?? contentOf(snapshot.flash, BOOT_REGION);
  return { firmware: { boot, parts: [...parts, ...strangers] }, partitions };
}

/** The image's own files and settings go only where the board has none. */
export function keeping(
  session: Session,
  image: FlashImage,
  snapshot: Snapshot,
  firmware: Firmware,
  partitions: readonly Partition[],
): Change {
  const nameLength = (image.spiffs && readSpiffs(image.spiffs).nameLength) ?? nameLengthOf(image.descriptor);
  const { nvs, spiffs } = snapshot;
  const hasFiles = spiffs.files.length > 0 || spiffs.problems.length > 0;
  const hasSettings = nvs.entries.length > 0 || nvs.problems.length > 0;
  if (image.spiffs && hasFiles)
    session.notes.add("The board's files were kept, and the image's own left out.");
  return {
    firmware,
    nvs: hasSettings ? undefined : dataPart(image, 'nvs', partitions),
    spiffs: hasFiles ? convertedPart(session, snapshot, nameLength) : dataPart(image, 'spiffs', partitions),
  };
}

/** The backup goes by the old table, and misses what lies outside it, such as the files of an earlier MimiClaw. */
export async function overOtherLayout(
  { loader }: Session,
  image: FlashImage,
  { boot, parts }: Firmware,
  partitions: readonly Partition[],
): Promise<Change> {
  const fresh: Part[] = [];
  for (const part of dataParts(image, partitions)) {
    const region = { offset: part.offset, size: part.data.length };
    if ((await loader.md5(region)) === md5Hex(erasedPart(region).data)) fresh.push(part);
  }
  return { firmware: { boot, parts: [...parts, ...fresh] }, ignoresData: true };
}

/** All of the flash, as old secrets linger in a spare slot and in a core dump too. */
export function erasing(
  image: FlashImage,
  { boot, parts }: Firmware,
  partitions: readonly Partition[],
): Change {
  const whole = erasedPart({ offset: 0, size: FLASH_SIZE }).data;
  for (const part of [...parts, ...dataParts(image, partitions)]) whole.set(part.data, part.offset);
  return {
    firmware: { boot, parts: [{ offset: BOOT_REGION.size, data: whole.subarray(BOOT_REGION.size) }] },
    ignoresData: true,
  };
}

function dataParts(image: FlashImage, partitions: readonly Partition[]): Part[] {
  return (['nvs', 'spiffs'] as const).flatMap((kind) => dataPart(image, kind, partitions) ?? []);
}

function dataPart(
  image: FlashImage,
  kind: 'nvs' | 'spiffs',
  partitions: readonly Partition[],
): Part | undefined {
  const [data, partition] = [image[kind], findData(partitions, kind)];
  if (!data) return undefined;
  if (partition?.size !== data.length) {
    throw new FleetError(
      'bad-image',
      `The image's ${kind.toUpperCase()} does not have the size of its partition.`,
    );
  }
  return { offset: partition.offset, data };
}
