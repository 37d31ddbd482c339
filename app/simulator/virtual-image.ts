import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { PROTOCOL_VERSION } from '../../firmware/protocol/constants.ts';
import { PROJECT_NAME, writeFleetDescriptor } from '../../firmware/protocol/image.ts';
import { buildAppImage, buildImage } from '../formats/app-image.ts';
import { ERASED_BYTE, hex } from '../formats/bytes.ts';
import { OTADATA_SIZE } from '../formats/otadata.ts';
import { buildPartitionTable, PARTITION_TABLE_OFFSET, STOCK_PARTITIONS } from '../formats/partition-table.ts';
import { codeLikeFiller } from './filler.ts';

export const CRASH_ON_BOOT_MESSAGE = 'This image was made to crash on boot.';
const CRASH_ON_BOOT = `throw new Error(${JSON.stringify(CRASH_ON_BOOT_MESSAGE)});`;

const FILLER_BYTES = 1_500_000;
const BOOTLOADER_BYTES = 20_000;
/** Code is mapped from flash in 64 KB pages, so its address must share its place in a page with its offset. */
const CODE_ADDRESS = 0x42030148;
const BOOTLOADER_ADDRESS = 0x403c8700;

export interface VirtualImageOptions {
  version: string;
  fault?: 'crash-on-boot';
  /** A script to hold in place of the built-in firmware. */
  bundle?: string;
  /** Stands in for the host's machine code, in place of the usual filler. */
  code?: Uint8Array;
}

let filler: Buffer | undefined;

export function readBuiltInBundle(): Promise<string> {
  return readFile(new URL('../../out/firmware/bundle.js', import.meta.url), 'utf8');
}

export function hasBootFault(bundle: Buffer): boolean {
  return bundle.toString('utf8', 0, CRASH_ON_BOOT.length) === CRASH_ON_BOOT;
}

/** An app image of a real one's size and shape, with filler where the machine code would be. */
export async function buildVirtualImage({
  version,
  fault,
  bundle,
  code,
}: VirtualImageOptions): Promise<Buffer> {
  const script = (fault ? CRASH_ON_BOOT : '') + (bundle ?? (await readBuiltInBundle()));
  filler ??= codeLikeFiller(FILLER_BYTES);
  return buildAppImage({
    project: PROJECT_NAME,
    version,
    afterDescriptor: writeFleetDescriptor(
      { protocol: PROTOCOL_VERSION, virtualOnly: true },
      Buffer.from(script),
    ),
    segments: [{ loadAddress: CODE_ADDRESS, data: code ?? filler }],
  });
}

export function buildVirtualBootloader(): Buffer {
  return buildImage([{ loadAddress: BOOTLOADER_ADDRESS, data: codeLikeFiller(BOOTLOADER_BYTES) }]);
}

/** Writes a build folder as ESP-IDF leaves it. */
export async function writeVirtualRelease(folder: string, options: VirtualImageOptions): Promise<void> {
  const offsetOf = (name: string): number => STOCK_PARTITIONS.find((row) => row.name === name)?.offset ?? 0;
  const table = buildPartitionTable(STOCK_PARTITIONS);
  const parts = [
    ['bootloader', 0, 'bootloader/bootloader.bin', buildVirtualBootloader()],
    ['partition-table', PARTITION_TABLE_OFFSET, 'partition_table/partition-table.bin', table],
    ['otadata', offsetOf('otadata'), 'ota_data_initial.bin', Buffer.alloc(OTADATA_SIZE, ERASED_BYTE)],
    ['app', offsetOf('ota_0'), `${PROJECT_NAME}.bin`, await buildVirtualImage(options)],
  ] as const;
  for (const [, , file, bytes] of parts) {
    await mkdir(dirname(join(folder, file)), { recursive: true });
    await writeFile(join(folder, file), bytes);
  }
  const settings = { flash_mode: 'dio', flash_size: '16MB', flash_freq: '80m' };
  const flasherArgs = {
    write_flash_args: Object.entries(settings).flatMap(([name, value]) => [`--${name}`, value]),
    flash_settings: settings,
    flash_files: Object.fromEntries(parts.map(([, offset, file]) => [hex(offset), file])),
    ...Object.fromEntries(
      parts.map(([name, offset, file]) => [name, { offset: hex(offset), file, encrypted: 'false' }]),
    ),
    extra_esptool_args: { after: 'hard_reset', before: 'default_reset', stub: true, chip: 'esp32s3' },
  };
  await writeFile(join(folder, 'flasher_args.json'), `${JSON.stringify(flasherArgs, null, 4)}\n`);
}
