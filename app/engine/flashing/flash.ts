import type { SettingValues } from '../../../firmware/protocol/settings.ts';
import { FleetError } from '../../api/errors.ts';
import type { FlashReport } from '../../api/flashing.ts';
import { hasImageHeader } from '../../formats/app-image.ts';
import { SECTOR_SIZE } from '../../formats/bytes.ts';
import { isBridge } from '../drivers/serial/chips.ts';
import { kindOfApp } from './apps.ts';
import { confirmBoot, peekAfterReset, rejoin } from './boot-check.ts';
import { compiledIn, secretsAmong, toCarry } from './build-settings.ts';
import { erasing, firmwareFor, keeping, overOtherLayout } from './image-changes.ts';
import type { FlashImage } from './image.ts';
import { idOf, inLoader, type Job, type Session } from './job.ts';
import { movedData, place } from './placement.ts';
import { type Change, rewrite } from './rewrite.ts';
import { findUnfinished, runsStock, secure } from './secure.ts';
import { readLayout, runningApp } from './snapshot.ts';
import { writeParts } from './write-parts.ts';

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
  const seemsBlank = !hasTable && (app ? kindOfApp(app) === 'managed' : !(await hasBootloader(session)));
  if (seemsBlank && !(await findUnfinished(session))) return;
  const firmware = app ? `${app.project} ${app.version}` : 'other firmware';
  throw new FleetError(
    'not-blank',
    `${session.loan.port.path} is not blank: it holds ${firmware}, which would be replaced.`,
  );
}

/** Another project may have its table and its app at other offsets, but not its bootloader. */
async function hasBootloader({ loader }: Session): Promise<boolean> {
  const start = Buffer.alloc(SECTOR_SIZE);
  await loader.read([{ offset: 0, size: SECTOR_SIZE }], start);
  return hasImageHeader(start);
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
    writtenBytes: await rewrite(session, secured, { ...change, carried: settings }),
    backupId,
    mayFormat: change.ignoresData ?? snapshot.spiffs.state !== 'formatted',
  };
}
