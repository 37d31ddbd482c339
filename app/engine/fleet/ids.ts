import { randomBytes } from 'node:crypto';

/** A MAC that starts so is a multicast address, which no board has. */
const PREFIX = 'ff';

/** Stands for a stock board until USB shows its MAC. */
export function newProvisionalId(): string {
  return PREFIX + randomBytes(5).toString('hex');
}

export function isProvisional(id: string): boolean {
  return id.startsWith(PREFIX);
}
