import { randomBytes } from 'node:crypto';
import { VIRTUAL_ID_PREFIX } from '../../../firmware/protocol/constants.ts';
import { sha256Of } from '../sha256.ts';

/** A real board's id is its MAC. These prefixes are multicast or locally administered, which none of those is. */
const PREFIX = { imported: '06', provisional: 'ff' };

export function isVirtualId(id: string): boolean {
  return id.startsWith(VIRTUAL_ID_PREFIX);
}

/** A dump holds no MAC. */
export function importedId(dump: Uint8Array): string {
  return PREFIX.imported + sha256Of(dump).slice(0, 10);
}

/** Stands for a stock board until USB shows its MAC. */
export function newProvisionalId(): string {
  return PREFIX.provisional + randomBytes(5).toString('hex');
}

export function isProvisional(id: string): boolean {
  return id.startsWith(PREFIX.provisional);
}
