import { hasImageHeader, parseAppImage, readAppDescriptor } from './app-image.ts';
import { asBuffer, isErased, SECTOR_SIZE } from './bytes.ts';
import { isNvsPage } from './nvs-pages.ts';
import { OTADATA_SIZE, readOtadata } from './otadata.ts';
import { hasPartitionRow, PARTITION_TABLE_OFFSET } from './partition-table.ts';
import { findGeometry } from './spiffs-pages.ts';

export type FlashKind =
  'app' | 'flash' | 'partition-table' | 'spiffs' | 'nvs' | 'otadata' | 'blank' | 'unknown';

/** What the bytes are meant to be, damaged or not. A bootloader on its own is an `app` without a descriptor. */
export function identify(bytes: Uint8Array): FlashKind {
  if (isErased(bytes)) return 'blank';
  if (hasImageHeader(bytes) && readAppDescriptor(bytes)) return 'app';
  if (hasPartitionRow(bytes.subarray(PARTITION_TABLE_OFFSET))) return 'flash';
  // Before the checks of the first bytes, which in SPIFFS are file ids and can be anything.
  if (startsWithSpiffs(bytes)) return 'spiffs';
  if (hasImageHeader(bytes)) return isBootloaderWithMore(bytes) ? 'flash' : 'app';
  if (hasPartitionRow(bytes)) return 'partition-table';
  if (isOtadata(bytes)) return 'otadata';
  // NVS keeps a page or more erased, and any of them can be the first.
  for (let offset = 0; offset < bytes.length; offset += SECTOR_SIZE) {
    if (isNvsPage(bytes.subarray(offset))) return 'nvs';
  }
  return 'unknown';
}

/** A dump that has lost its table also holds SPIFFS blocks, but only further on. */
function startsWithSpiffs(bytes: Uint8Array): boolean {
  return findGeometry(asBuffer(bytes).subarray(0, 2 * PARTITION_TABLE_OFFSET)) !== null;
}

function isBootloaderWithMore(bytes: Uint8Array): boolean {
  return (
    bytes.length > PARTITION_TABLE_OFFSET && parseAppImage(bytes.subarray(0, PARTITION_TABLE_OFFSET)).valid
  );
}

function isOtadata(bytes: Uint8Array): boolean {
  return bytes.length === OTADATA_SIZE && readOtadata(bytes).copies.some(({ crcOk }) => crcOk);
}
