import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import { deflate } from 'node:zlib';
import { ESPLoader } from 'esptool-js';
import { FleetError } from '../../../api/errors.ts';
import { SECTOR_SIZE } from '../../../formats/bytes.ts';
import { ERASE_BLOCK_SIZE, LOADER_OP, words } from '../../../formats/loader-frames.ts';
import { FLASH_SIZE } from '../../../formats/partition-table.ts';
import { isBridge, isNativeUsb } from '../serial/chips.ts';
import { CONSOLE_BAUD_RATE, type Port } from '../serial/port.ts';
import { readRegions, type Region } from './read-flash.ts';
import { resetIntoApp, resetIntoLoader } from './resets.ts';
import { PortTransport } from './transport.ts';

const CHIP = 'ESP32-S3';
const RESET_ATTEMPTS = 4;
const FAST_BAUD_RATE = 921_600;
const BAUD_SETTLE_MS = 50;
const SYNC_PATIENCE_MS = 1500;
const PATIENCE_MS = 5000;
/** Erasing and writing take about 5 ms a kilobyte, and a worn chip several times that. */
const MS_PER_BYTE = 0.02;

const RTC = {
  watchdog: 0x60008098,
  watchdogTime: 0x6000809c,
  watchdogLock: 0x600080b0,
  superWatchdog: 0x600080b4,
  superWatchdogLock: 0x600080b8,
  forceDownload: 0x6000812c,
};
const WATCHDOG_KEY = 0x50d83aa1;
const SUPER_WATCHDOG_KEY = 0x8f1d312a;
const SUPER_WATCHDOG_FEEDS_ITSELF = 2 ** 31;
/** Enabled, with a first stage that resets the whole chip. */
const WATCHDOG_RESETS_CHIP = 0xd0000102;
const WATCHDOG_TICKS = 2000;

/** A board's serial loader, with esptool's stub running. A failure of the link is a plain `Error`. */
export class Loader {
  readonly #port: Port;
  readonly #transport: PortTransport;
  readonly #esp: ESPLoader;
  #resetByUs = false;
  #isOurChip = false;

  constructor(port: Port) {
    const silent = (): void => undefined;
    this.#port = port;
    this.#transport = new PortTransport(port);
    this.#esp = new ESPLoader({
      transport: this.#transport,
      baudrate: CONSOLE_BAUD_RATE,
      terminal: { clean: silent, write: silent, writeLine: silent },
    });
    // A block sent twice would be inflated twice. The caller starts the write again instead.
    this.#esp.WRITE_BLOCK_ATTEMPTS = 1;
  }

  /** Gives the board's id, having refused any hardware but a MimiClaw board's. `fast` raises a bridge's baud rate. */
  async enter(fast: boolean): Promise<string> {
    const esp = this.#esp;
    await this.#sync();
    this.#transport.patienceMs = PATIENCE_MS;
    await esp.connect('no_reset', 1);
    if (esp.chip.CHIP_NAME !== CHIP)
      throw this.#refusal(`is an ${esp.chip.CHIP_NAME}, and MimiClaw needs an ${CHIP}`);
    const { parsedFlags, flashCryptCnt } = await esp.getSecurityInfo();
    const encrypted = flashCryptCnt.toString(2).replaceAll('0', '').length % 2 === 1;
    if (encrypted || parsedFlags.SECURE_BOOT_EN || esp.secureDownloadMode) {
      throw this.#refusal('is locked by secure boot or flash encryption');
    }
    this.#isOurChip = true;
    if (isNativeUsb(this.#port.usb)) await this.#calmWatchdogs();
    else if (this.#port.usb) await esp.chip.postConnect?.(esp);
    const id = (await esp.chip.readMac(esp)).replaceAll(':', '');
    await esp.runStub();
    if (fast && isBridge(this.#port.usb)) await this.#speedUp();

    const size = await esp.detectFlashSize();
    if (!size)
      throw this.#refusal('has a flash chip that does not answer. Unplug whatever is wired to its pins');
    if (size.endsWith('KB') || parseInt(size) * 1024 ** 2 < FLASH_SIZE) {
      throw this.#refusal(`has ${size.replace(/(?=[KM]B)/, ' ')} of flash, and MimiClaw needs 16 MB`);
    }
    const geometry = words(0, FLASH_SIZE, ERASE_BLOCK_SIZE, SECTOR_SIZE, 256, 0xffff);
    await esp.checkCommand('set the flash size', LOADER_OP.setFlashParams, geometry);
    return id;
  }

  /** Starts the app. The port may vanish as it does. */
  async leave(): Promise<void> {
    const port = this.#port;
    if (this.#isOurChip) await this.#esp.writeReg(RTC.forceDownload, 0, 1);
    // After BOOT was held by hand, a reset through the chip's own USB would only return to the loader.
    if (port.hasSignals && (this.#resetByUs || !isNativeUsb(port.usb))) {
      await port.setBaudRate(CONSOLE_BAUD_RATE);
      await resetIntoApp(port);
    } else if (this.#isOurChip) {
      await this.#writeLocked(RTC.watchdogLock, WATCHDOG_KEY, [
        [RTC.watchdogTime, WATCHDOG_TICKS],
        [RTC.watchdog, WATCHDOG_RESETS_CHIP],
      ]);
    }
  }

  /** In hex. */
  md5({ offset, size }: Region): Promise<string> {
    return this.#esp.flashMd5sum(offset, size);
  }

  read(regions: Region[], flash: Buffer): Promise<void> {
    return readRegions(this.#esp, this.#transport, regions, flash);
  }

  async erase({ offset, size }: Region): Promise<void> {
    await this.#esp.checkCommand(
      'erase',
      LOADER_OP.eraseRegion,
      words(offset, size),
      0,
      0,
      size * MS_PER_BYTE,
    );
  }

  /** Erases the sectors that it touches. `onSent` is told the share that has gone. */
  async write(offset: number, data: Buffer, onSent: (share: number) => void): Promise<void> {
    const esp = this.#esp;
    const packed = await promisify(deflate)(data, { chunkSize: data.length + SECTOR_SIZE });
    const timeoutMs = data.length * MS_PER_BYTE;
    const blocks = await esp.flashDeflBegin(data.length, packed.length, offset);
    for (let block = 0; block < blocks; block++) {
      const start = block * esp.FLASH_WRITE_SIZE;
      await esp.flashDeflBlock(packed.subarray(start, start + esp.FLASH_WRITE_SIZE), block, timeoutMs);
      onSent((block + 1) / blocks);
    }
    await esp.flashDeflFinish(false, timeoutMs);
  }

  /** The first try is without a reset, for a board that is in its loader already. */
  async #sync(): Promise<void> {
    const port = this.#port;
    this.#transport.patienceMs = port.hasSignals ? 0 : SYNC_PATIENCE_MS;
    const answers = async (tries: number): Promise<boolean> => {
      for (let left = tries; left > 0; left--) {
        if (await this.#esp.sync().catch(() => null)) return true;
        if (port.closed) throw this.#transport.loss;
      }
      return false;
    };
    if (await answers(port.hasSignals ? 1 : 5)) return;
    for (let attempt = 0; port.hasSignals && attempt < RESET_ATTEMPTS; attempt++) {
      this.#resetByUs = true;
      await resetIntoLoader(port, attempt);
      if (await answers(5)) return;
    }
    const remedy = 'Hold BOOT, press and release RESET, release BOOT, and try again.';
    throw new FleetError('timeout', `No ESP32 loader answers on ${port.path}. ${remedy}`);
  }

  /** A reset through the chip's own USB leaves these running, and they would end a long read. */
  async #calmWatchdogs(): Promise<void> {
    await this.#writeLocked(RTC.watchdogLock, WATCHDOG_KEY, [[RTC.watchdog, 0]]);
    const fed = (await this.#esp.readReg(RTC.superWatchdog)) | SUPER_WATCHDOG_FEEDS_ITSELF;
    await this.#writeLocked(RTC.superWatchdogLock, SUPER_WATCHDOG_KEY, [[RTC.superWatchdog, fed]]);
  }

  async #writeLocked(lock: number, key: number, writes: [address: number, value: number][]): Promise<void> {
    await this.#esp.writeReg(lock, key);
    for (const [address, value] of writes) await this.#esp.writeReg(address, value);
    await this.#esp.writeReg(lock, 0);
  }

  async #speedUp(): Promise<void> {
    await this.#esp.command(LOADER_OP.changeBaud, words(FAST_BAUD_RATE, CONSOLE_BAUD_RATE));
    await this.#port.setBaudRate(FAST_BAUD_RATE);
    await sleep(BAUD_SETTLE_MS);
  }

  #refusal(fault: string): FleetError {
    return new FleetError('unsupported', `The board on ${this.#port.path} ${fault}. Nothing was changed.`);
  }
}
