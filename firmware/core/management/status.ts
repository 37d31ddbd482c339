import { BUNDLE_MARK, findBundleHash } from '../../protocol/bundle-hash.ts';
import { PROTOCOL_VERSION } from '../../protocol/constants.ts';
import type { Hello, Status } from '../../protocol/records.ts';
import type { Board } from '../board/board.ts';
import { randomHex } from '../board/crypto.ts';

export interface StatusReport {
  current(): Status;
  /** Tells subscribers too. */
  change(fields: Partial<Pick<Status, 'onTrial' | 'rollback'>>): void;
}

export function startStatus(board: Board, safeMode: boolean): StatusReport {
  const { calls, events, host, inbox } = board;
  const { pairingHeldOpen, ...boot } = board.boot;
  const hello: Hello = { id: boot.id, version: boot.version, protocol: PROTOCOL_VERSION };
  const held = {
    ...boot,
    ...hello,
    bootId: randomHex(host, 8),
    safeMode,
    bundleHash: findBundleHash(BUNDLE_MARK),
  };
  const current = (): Status => ({
    ...held,
    uptimeMs: host.system.uptimeMs(),
    inboxSize: inbox.list().length,
  });

  calls.add('hello', {}, () => hello);
  calls.add('status', {}, current);
  calls.add('endpoint', {}, () => {
    const { connected, address } = host.network.status();
    const { port, certificateSha256 } = host.sockets.management();
    return { address: connected ? `${address}:${port}` : null, certificateSha256 };
  });
  events.on('inbox-changed', () => calls.notify('status', current()));
  return {
    current,
    change(fields) {
      Object.assign(held, fields);
      calls.notify('status', current());
    },
  };
}
