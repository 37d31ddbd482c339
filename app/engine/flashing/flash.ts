import type { SettingValues } from '../../../firmware/protocol/settings.ts';
import { FleetError } from '../../api/errors.ts';
import type { FlashReport } from '../../api/flashing.ts';
import { SECTOR_SIZE } from '../../formats/bytes.ts';
import { contentOf, findData, FLASH_SIZE, type Partition } from '../../formats/partition-table.ts';
import { readSpiffs } from '../../formats/spiffs.ts';
import { isBridge } from '../drivers/serial/chips.ts';
import { kindOfApp, nameLengthOf } from './apps.ts';
import { confirmBoot, peekAfterReset, rejoin } from './boot-check.ts';
import { compiledIn, secretsAmong, toCarry } from './build-settings.ts';
import { BOOT_REGION, type FlashImage } from './image.ts';
import { idOf, inLoader, type Job, type Session } from './job.ts';
import { movedData, place } from './placement.ts';
import { type Change, convertedPart, type Firmware, rewrite } from './rewrite.ts';
import { findUnfinished, runsStock, secure } from './secure.ts';
import { appSlots, readLayout, runningApp, type Snapshot } from './snapshot.ts';
import { erasedPart, md5Hex, type Part, writeParts } from './write-parts.ts';

const IMAGE_KEPT =
  'Any settings that were compiled into the old image went with it. The backup holds that image.';
const OTHER_DATA_KEPT =
  "Another project's data was not erased. If the file system does not mount, flash again and erase.";

type Written = Pick<FlashReport, 'writtenBytes' | 'backupId'> & { mayFormat: boolean };

export async function flash(
  job: Job,
  image: FlashImage,
  { erase, onlyBlank }: { erase: boolean; onlyBlank: boolean },
): Promise<Omit<FlashReport, 'port' | 'notes'>> {
  const canAsk = !erase && asksStock(job, image);
  const writeWith = (session: Session, settings: SettingValues): Promise<Written> =>
    write(session, image, erase, settings);
  let written = await inLoader(job, async (session) => {
    if (onlyBlank) await requireBlank(session);
    return canAsk && (await runsStock(session)) ? null : writeWith(session, {});
  });
  if (!written) {
    const settings = await compiledSettings(job);
    written = await inLoader(job, (session) => writeWith(session, settings));
  }
  const { mayFormat, ...report } = written;
  const booted = await confirmBoot(job, image.descriptor, mayFormat);
  await rejoin(job, image.descriptor, booted);
  const result = written.writtenBytes > 0 ? 'flashed' : 'unchanged';
  return { id: idOf(job), result, version: image.descriptor.version, booted, ...report };
}

/** The table is written last, so a first flashing that was cut short leaves a board that counts as blank. */
async function requireBlank(session: Session): Promise<void> {
  const { hasTable, apps } = await readLayout(session);
  const app = apps[0]?.descriptor;
  if (!hasTable && (!app || kindOfApp(app) === 'managed') && !(await findUnfinished(session))) return;
  const firmware = app ? `${app.project} ${app.version}` : 'other firmware';
  throw new FleetError(
    'not-blank',
    `${session.loan.port.path} is not blank: it holds ${firmware}, which would be replaced.`,
  );
}

/** A new stock build may bring settings of its own, and a bridge has no console to ask. */
function asksStock({ loan }: Job, image: FlashImage): boolean {
  return kindOfApp(image.descriptor) === 'managed' && !isBridge(loan.port.usb);
}

/** What stock has only in its image. A secret among them cannot be read, so the flash is refused. */
async function compiledSettings(job: Job): Promise<SettingValues> {
  const { loan, services, notes } = job;
  if ((await peekAfterReset(job)).kind !== 'stock') {
    notes.add(IMAGE_KEPT);
    return {};
  }
  const compiled = await loan.release((path) => compiledIn(services.usb, path));
  const keys = secretsAmong(compiled).map(({ key }) => key);
  if (keys.length === 0) return toCarry(compiled, {});
  throw new FleetError(
    'conflict',
    `The stock image holds ${keys.join(', ')}, which would be lost. Move the board to managed firmware instead (migrate), which asks for them.`,
  );
}

async function write(
  session: Session,
  image: FlashImage,
  erase: boolean,
  settings: SettingValues,
): Promise<Written> {
  const layout = await readLayout(session);
  const old = layout.apps[0]?.descriptor;
  const unfinished = await findUnfinished(session);
  const { parts } = unfinished ? { parts: [] } : place(image, layout, session.boardId, erase);

  // A blank board, or our firmware over itself: no data is touched, and no image is lost that holds settings.
  const harmless = old
    ? kindOfApp(old) === 'managed' && kindOfApp(image.descriptor) === 'managed'
    : !layout.hasTable;
  if (harmless && !erase && !unfinished && !image.nvs && !image.spiffs) {
    const boot = image.boot ? [{ offset: 0, data: image.boot.bytes }] : [];
    return {
      writtenBytes: await writeParts(session, [...parts, ...boot]),
      backupId: null,
      mayFormat: !layout.hasTable,
    };
  }

  const secured = await secure(session, kindOfApp(old) !== 'managed');
  const { snapshot, backupId } = secured;
  const { firmware, partitions } = firmwareFor(session, image, snapshot, erase);
  // Only another project's board gets this far with data that lies elsewhere, and that means nothing to MimiClaw.
  const elsewhere = movedData(snapshot.partitions, partitions) ?? movedData(partitions, snapshot.partitions);
  let change: Change;
  if (erase) change = erasing(image, firmware, partitions);
  else if (elsewhere) change = await overOtherLayout(session, image, firmware, partitions);
  else change = keeping(session, image, snapshot, firmware, partitions);
  if (elsewhere && !erase && snapshot.hasTable) session.notes.add(OTHER_DATA_KEPT);
  const asked = asksStock(session, image) && snapshot.hasTable;
  if (kindOfApp(runningApp(snapshot)) === 'stock' && !erase && !asked) session.notes.add(IMAGE_KEPT);
  return {
    writtenBytes: await rewrite(session, secured, { ...change, settings }),
    backupId,
    mayFormat: change.ignoresData ?? snapshot.spiffs.state !== 'formatted',
  };
}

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
function keeping(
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
async function overOtherLayout(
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
function erasing(image: FlashImage, { boot, parts }: Firmware, partitions: readonly Partition[]): Change {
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
