import type { SettingValues } from '../../../firmware/protocol/settings.ts';
import { FleetError, toErrorData } from '../../api/errors.ts';
import type { MigrationReport } from '../../api/flashing.ts';
import { isBridge } from '../drivers/serial/chips.ts';
import { noConsole } from '../drivers/serial/port-errors.ts';
import type { StockSetting } from '../drivers/stock/settings.ts';
import { zoneToGive } from '../setup/values.ts';
import { kindOfApp, nameLengthOf } from './apps.ts';
import { findStock } from './back-to-stock.ts';
import { confirmBoot, peekAfterReset, rejoin } from './boot-check.ts';
import { readBuildSettings, toCarry } from './build-settings.ts';
import { unlistedChats } from './chats.ts';
import { compareWithBoard } from './compare.ts';
import { firmwareFor } from './image-changes.ts';
import type { FlashImage } from './image.ts';
import { idOf, inLoader, type Job, type Session } from './job.ts';
import { ownersSettings } from './nvs-settings.ts';
import { place } from './placement.ts';
import { convertedPart, filesPart, firmwareOf, rewrite, settingsPart } from './rewrite.ts';
import { findUnfinished, runsStock, secure, type Secured } from './secure.ts';
import { ownersFiles, readLayout, readSnapshot } from './snapshot.ts';

const NO_FEISHU =
  'The board has Feishu chats but no Feishu credentials. Stock does not show those that are compiled in: set feishu.appId and feishu.appSecret.';
const NO_ZONE = 'The time zone could not be set, so the board keeps UTC. Set timezone.';

type Console = StockSetting[] | 'managed' | 'silent';

/** Every step can be run again, so a migration that was cut off anywhere is finished by starting it anew. */
export async function migrate(
  job: Job,
  image: FlashImage,
  typed: SettingValues,
): Promise<Omit<MigrationReport, 'port' | 'notes'>> {
  if (kindOfApp(image.descriptor) !== 'managed' || !image.boot) {
    throw new FleetError(
      'bad-image',
      image.boot
        ? `The image is the project "${image.descriptor.project}", not Mimi Fleet firmware.`
        : "Give the whole build folder or a merged image. An app alone would keep stock's bootloader, which cannot roll back.",
    );
  }
  // Pairing needs the console.
  if (isBridge(job.loan.port.usb)) throw noConsole(job.loan.port);
  const compiled = await askConsole(job);
  const carried = Array.isArray(compiled) ? toCarry(compiled, typed) : typed;
  const secured = await inLoader(job, (session) => move(session, image, compiled, carried));

  const { snapshot, backupId, resumed } = secured;
  // What can be read of a damaged file depends on who reads it. The notes name those.
  const files = ownersFiles(snapshot).filter((file) => snapshot.spiffs.files.includes(file));
  const settings = { ...ownersSettings(snapshot.nvs.entries), ...resumed?.carried, ...carried };
  try {
    await confirmBoot(job, image.descriptor);
    job.meter.begin('checking');
    await rejoin(job, image.descriptor, true);
    await compareWithBoard(job.services.fleet.get(idOf(job)), files, settings);
  } catch (error) {
    throw await undo(job, secured, settings, error);
  }
  await giveZone(job).catch(() => job.notes.add(NO_ZONE));

  const chats = unlistedChats(files, settings);
  if (chats.some(({ channel }) => channel === 'feishu') && !settings['feishu.appId'])
    job.notes.add(NO_FEISHU);
  const { version } = image.descriptor;
  return {
    id: idOf(job),
    result: 'migrated',
    version,
    backupId,
    files: files.length,
    chats,
  };
}

/** Stock has its zone compiled in. The firmware stores the new one, so that NVS need not be built anew for it. */
async function giveZone(job: Job): Promise<void> {
  const member = job.services.fleet.get(idOf(job));
  const timezone = await zoneToGive(member);
  if (timezone) await member.linkFor('settings').call('settings.set', { values: { timezone } });
}

async function askConsole(job: Job): Promise<Console> {
  const { usb } = job.services;
  const ask = (): Promise<Console> =>
    job.loan.release(async (path) => {
      const compiled = await readBuildSettings(usb, path);
      // Joins the port to the member that the fleet may know by its address alone.
      if (Array.isArray(compiled)) await usb.adopt(path);
      return compiled;
    });
  job.meter.begin('connecting');
  const first = await ask();
  if (first !== 'silent') return first;
  // A board that was left in its loader answers once it has been started.
  return (await inLoader(job, runsStock)) && (await peekAfterReset(job)).kind === 'stock' ? ask() : 'silent';
}

async function move(
  session: Session,
  image: FlashImage,
  compiled: Console,
  settings: SettingValues,
): Promise<Secured> {
  const layout = await readLayout(session);
  const kind = kindOfApp(layout.apps[0]?.descriptor);
  if (!(await findUnfinished(session))) {
    if (kind === 'blank') {
      throw new FleetError(
        'unsupported',
        'The board does not run MimiClaw, so there is nothing to move. Flash it instead.',
      );
    }
    // Without the console there is no telling which settings would go with the old image.
    if (kind === 'stock' && compiled === 'silent') throw noConsole(session.loan.port);
    place(image, layout, session.boardId, false);
  }
  const secured = await secure(session, kind === 'stock');
  const { snapshot } = secured;
  const { firmware } = firmwareFor(session, image, snapshot, false);
  await rewrite(session, secured, {
    firmware,
    carried: settings,
    spiffs: convertedPart(session, snapshot, 64),
  });
  return secured;
}

/** Puts stock back, with the files and settings as this run found them. Gives the error to report. */
async function undo(
  job: Job,
  secured: Secured,
  settings: SettingValues,
  failure: unknown,
): Promise<FleetError> {
  const { code, message } = toErrorData(failure);
  const stock = await findStock(job, idOf(job));
  if (!stock) return new FleetError(code, message);
  const { snapshot } = secured;
  try {
    job.meter.begin('undoing');
    await inLoader(job, async (session) => {
      const resumed = await findUnfinished(session);
      const now = resumed ? snapshot : await readSnapshot(session, false);
      const nameLength = stock.snapshot.spiffs.nameLength ?? nameLengthOf(stock.app) ?? 64;
      const files = ownersFiles(snapshot);
      const held = new Map(ownersFiles(now).map(({ path, data }) => [path, data]));
      const intact =
        !resumed &&
        (now.spiffs.nameLength ?? nameLength) === nameLength &&
        files.every(({ path, data }) => held.get(path)?.equals(data));
      const spiffs = intact ? undefined : filesPart(session, now, files, nameLength);
      await rewrite(session, secured, {
        firmware: firmwareOf(stock.snapshot),
        nvs: settingsPart(snapshot, {}),
        // Not written, but kept for a run that has to finish this one.
        carried: settings,
        spiffs,
      });
    });
    await rejoin(job, stock.app, await confirmBoot(job, stock.app));
  } catch (error) {
    const next = 'Nothing is lost: run the move again to finish it.';
    return new FleetError(
      code,
      `${message} Stock could not be put back. ${toErrorData(error).message} ${next}`,
    );
  }
  return new FleetError(
    code,
    `${message} Stock ${stock.app.version} has been put back, with its files and settings.`,
  );
}
