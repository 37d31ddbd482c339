import { FleetError } from '../../api/errors.ts';
import type { AppDescriptor } from '../../formats/app-image.ts';
import { isBridge } from '../drivers/serial/chips.ts';
import type { Port } from '../drivers/serial/port.ts';
import type { Peek } from '../fleet/usb-boards.ts';
import { kindOfApp } from './apps.ts';
import { idOf, type Job } from './job.ts';

const BOOT_WAIT_MS = 30_000;
/** Formatting erases 3,024 sectors one by one, before the console starts. */
const FORMAT_WAIT_MS = 240_000;
const BOOT_LOG_WAIT_MS = 3000;
/** What ESP-IDF logs as it hands over to any app. */
const APP_STARTED = 'Calling app_main()';

/** Whether the app was heard to start. Throws if it is MimiClaw, on a socket where its console should answer. */
export async function confirmBoot(job: Job, app: AppDescriptor, mayFormat = false): Promise<boolean> {
  const { loan, meter, notes } = job;
  const kind = kindOfApp(app);
  meter.begin('booting');
  if (kind === 'blank' || isBridge(loan.port.usb)) {
    const heard = await hears(loan.port, APP_STARTED);
    if (!heard) notes.add('The image is verified, but the app was not heard to start.');
    return heard;
  }
  const found = await peekAfterReset(job, mayFormat ? FORMAT_WAIT_MS : BOOT_WAIT_MS);
  if (found.kind === kind && (found.kind === 'stock' || found.version === app.version)) return true;
  const instead = found.kind === 'silent' ? 'its console does not answer' : 'the board runs its other app';
  throw new FleetError(
    'no-console',
    `${app.project} ${app.version} was written, but did not start: ${instead}.`,
  );
}

/** The chip's own USB leaves and returns as it resets, maybe only after the port has been opened once. */
export async function peekAfterReset({ loan, services }: Job, waitMs = BOOT_WAIT_MS): Promise<Peek> {
  const peek = (): Promise<Peek> => loan.release((path) => services.usb.peek(path, waitMs));
  return peek().catch(peek);
}

/** A board of the fleet is linked again as what it now is, and paired again if it has lost its pairing. */
export async function rejoin(job: Job, app: AppDescriptor | undefined, booted: boolean): Promise<void> {
  const { fleet, usb } = job.services;
  const [id, kind] = [idOf(job), kindOfApp(app)];
  if (!fleet.find(id)?.adopted) return;
  const hasConsole = booted && kind !== 'blank' && !isBridge(job.loan.port.usb);
  await job.loan.release(async (path) => {
    await usb.memberForMac(id, path, kind);
    if (hasConsole) await usb.adopt(path);
  });
}

async function hears(port: Port, text: string): Promise<boolean> {
  const { promise, resolve } = Promise.withResolvers<boolean>();
  let recent = '';
  const listen = (bytes: Buffer): void => {
    recent = recent.slice(-text.length) + bytes.toString('latin1');
    if (recent.includes(text)) resolve(true);
  };
  const timer = setTimeout(resolve, BOOT_LOG_WAIT_MS, false);
  port.events.on('data', listen);
  return promise.finally(() => {
    clearTimeout(timer);
    port.events.off('data', listen);
  });
}
