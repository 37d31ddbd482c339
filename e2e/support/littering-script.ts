import type { Host, HostEventHandler } from '../../firmware/core/host.ts';
import { start as startFirmware } from '../../firmware/core/main.ts';

export { startManagementOnly } from '../../firmware/core/main.ts';

/** The firmware, but that it drops 1 KB a minute in cycles, which only a collection frees. */
export function start(host: Host): HostEventHandler {
  const handle = startFirmware(host);
  let dropped = 0;
  return (event, bytes) => {
    for (; dropped < host.system.uptimeMs() / 60_000; dropped++) {
      const cycle: unknown[] = [new Uint8Array(1024)];
      cycle.push(cycle);
    }
    handle(event, bytes);
  };
}
