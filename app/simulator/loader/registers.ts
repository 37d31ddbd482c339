export const CHIPS = { esp32s3: { id: 9, magic: 9 }, esp32c3: { id: 5, magic: 0x1b31506f } } as const;
export type ChipName = keyof typeof CHIPS;

const MAGIC = 0x40001000;
const MAC_LOW = 0x60007044;
const MAC_HIGH = 0x60007048;
const PSRAM_EFUSE = 0x60007054;
const PSRAM_8_MB = 1 << 3;
const SPI_COMMAND = 0x60002000;
const SPI_OPCODE = 0x60002020;
const SPI_RESULT = 0x60002058;
const SPI_RUN = 1 << 18;
const READ_FLASH_ID = 0x9f;
const FLASH_MAKER_AND_TYPE = 0x40ef;
const WATCHDOG_CONFIG = 0x60008098;
const WATCHDOG_PROTECT = 0x600080b0;

/** The registers that flashers read and write. All others hold what was last written, and begin as 0. */
export class Registers {
  readonly #values: Map<number, number>;
  readonly #flashId: number;

  constructor(id: string, chip: ChipName, flashBytes: number) {
    this.#flashId = (Math.log2(flashBytes) << 16) | FLASH_MAKER_AND_TYPE;
    this.#values = new Map([
      [MAGIC, CHIPS[chip].magic],
      [MAC_LOW, parseInt(id.slice(4), 16)],
      [MAC_HIGH, parseInt(id.slice(0, 4), 16)],
      [PSRAM_EFUSE, PSRAM_8_MB],
    ]);
  }

  /** The watchdog has been enabled and locked, and is about to reset the chip. */
  get watchdogArmed(): boolean {
    return this.read(WATCHDOG_CONFIG) >>> 31 === 1 && this.read(WATCHDOG_PROTECT) === 0;
  }

  read(address: number): number {
    return this.#values.get(address) ?? 0;
  }

  write(address: number, value: number, mask: number): void {
    this.#values.set(address, ((this.read(address) & ~mask) | (value & mask)) >>> 0);
    if (address !== SPI_COMMAND || !(value & SPI_RUN)) return;
    this.#values.set(SPI_RESULT, (this.read(SPI_OPCODE) & 0xff) === READ_FLASH_ID ? this.#flashId : 0);
    this.#values.set(SPI_COMMAND, 0);
  }
}
