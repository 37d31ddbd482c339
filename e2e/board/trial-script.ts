import { start as startSuite } from '../../firmware/conformance/main.ts';
import type { Host, HostEventHandler } from '../../firmware/core/host.ts';
import { CRASH_BYTE, CRASH_MESSAGE } from './trial-crash.ts';

/** The conformance suite, with a way to end its trial. */
export function start(host: Host): HostEventHandler {
  const handle = startSuite(host);
  return (event, bytes) => {
    if (event.type === 'console' && bytes?.includes(CRASH_BYTE)) throw new Error(CRASH_MESSAGE);
    handle(event, bytes);
  };
}

/** @alias */
export const startManagementOnly = start;
