import type { Link } from '../drivers/link.ts';
import type { BoardRecord } from './queries.ts';

export function blankRecord(id: string): BoardRecord {
  return {
    id,
    name: `mimi-${id.slice(-6)}`,
    tags: [],
    kind: 'managed',
    virtual: false,
    version: null,
    imageSha256: null,
    address: null,
    lastSeen: null,
    certificate: null,
    sealedCredential: null,
    port: null,
    archivedAt: null,
  };
}

/** Whether it has been given a name of its own. */
export function isNamed({ id, name }: BoardRecord): boolean {
  return name !== blankRecord(id).name;
}

export function recordContact(record: BoardRecord, { status, address, port, heardAt }: Link): void {
  const { version, imageSha256, virtual } = status;
  const lastSeen = Math.round(Date.now() - (performance.now() - heardAt));
  // A link says nothing of what it cannot see: stock's gateway has no version, and a cable may have no Wi-Fi.
  Object.assign(
    record,
    { imageSha256: imageSha256 || null, virtual, lastSeen },
    version && { version },
    address && { address },
  );
  if (port && record.port) record.port.path = port;
}
