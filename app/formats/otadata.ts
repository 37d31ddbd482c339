import { asBuffer, ERASED_BYTE, ERASED_WORD, espCrc, SECTOR_SIZE } from './bytes.ts';

export const OTADATA_SIZE = 2 * SECTOR_SIZE;
export const OTA_STATE = {
  new: 0,
  pending: 1,
  valid: 2,
  invalid: 3,
  aborted: 4,
  undefined: ERASED_WORD,
} as const;

export const OTA_RECORD_SIZE = 32;

interface OtaCopy {
  seq: number;
  state: number;
  crcOk: boolean;
}

export interface Otadata {
  copies: OtaCopy[];
  /** False if no copy selects a slot. The bootloader then starts a factory app, or else slot 0. */
  selected: boolean;
  bootSlot: number;
  problems: string[];
}

export function readOtadata(input: Uint8Array, slotCount = 2): Otadata {
  const bytes = asBuffer(input);
  const copies = [0, SECTOR_SIZE]
    .filter((offset) => offset + OTA_RECORD_SIZE <= bytes.length)
    .map((offset) => ({
      seq: bytes.readUInt32LE(offset),
      state: bytes.readUInt32LE(offset + 24),
      crcOk: bytes.readUInt32LE(offset + 28) === espCrc(bytes.subarray(offset, offset + 4)),
    }));
  const problems = copies.flatMap(({ seq, crcOk }, index) =>
    seq === ERASED_WORD || crcOk ? [] : [`Copy ${index + 1} of the boot selection is damaged.`],
  );
  if (copies.length < 2) problems.push('The boot selection is cut off.');

  const newest = Math.max(0, ...copies.filter(isBootable).map(({ seq }) => seq));
  const selected = newest > 0 && slotCount > 0;
  return { copies, selected, bootSlot: selected ? (newest - 1) % slotCount : 0, problems };
}

/** Selects a slot whose app has proved itself. */
export function buildOtadata(slot: number): Buffer {
  const bytes = Buffer.alloc(OTADATA_SIZE, ERASED_BYTE);
  bytes.writeUInt32LE(slot + 1, 0);
  bytes.writeUInt32LE(OTA_STATE.valid, 24);
  bytes.writeUInt32LE(espCrc(bytes.subarray(0, 4)), 28);
  return bytes;
}

function isBootable({ seq, state, crcOk }: OtaCopy): boolean {
  return crcOk && seq !== ERASED_WORD && state !== OTA_STATE.invalid && state !== OTA_STATE.aborted;
}
