import type { Status } from '../../../../firmware/protocol/records.ts';
import type { Capability } from '../../../api/records.ts';
import type { Connection, Link } from '../link.ts';
import type { Greeting } from './dial.ts';

/** Authenticates a connection whose certificate the caller has checked. Closes it on failure. */
export async function openManagedLink({ connection, address }: Greeting, credential: string): Promise<Link> {
  const status = await connection.call('auth', { credential }).catch((error: unknown) => {
    connection.close();
    throw error;
  });
  return toManagedLink(connection, status, { address, port: null });
}

export function toManagedLink(
  connection: Connection,
  first: Status,
  place: Pick<Link, 'address' | 'port'>,
): Link {
  let status = first;
  connection.events.on('status', (update) => (status = update));
  return {
    ...place,
    notices: [],
    bootedAt: Math.round(Date.now() - status.uptimeMs),
    events: connection.events,
    get status() {
      return status;
    },
    get capabilities() {
      return capabilitiesOf(status);
    },
    get heardAt() {
      return connection.heardAt;
    },
    get closed() {
      return connection.closed;
    },
    get fault() {
      return connection.fault;
    },
    call: (method, params, options) => connection.call(method, params, options),
    fetch: (method, params) => connection.fetch(method, params),
    close: () => connection.close(),
  };
}

function capabilitiesOf({ storage, safeMode }: Status): Capability[] {
  const capabilities: Capability[] = [
    'heap',
    'heap-detail',
    'logs',
    'gpio',
    'gpio-levels',
    'gpio-setup',
    'settings',
    'update',
    'inbox',
    'setup',
  ];
  if (storage === 'ready') capabilities.push('files');
  if (storage === 'ready' && !safeMode) capabilities.push('chat', 'chat-several');
  return capabilities;
}
