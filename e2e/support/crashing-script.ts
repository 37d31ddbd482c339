import type { Host, HostEventHandler } from '../../firmware/core/host.ts';
import { start as startFirmware } from '../../firmware/core/main.ts';

export { startManagementOnly } from '../../firmware/core/main.ts';

const leaked: Uint8Array[] = [];

/** The firmware, but that it leaks 1 KB a minute and crashes when BOOT is pressed. */
export function start(host: Host): HostEventHandler {
  const handle = startFirmware(host);
  return (event, bytes) => {
    if (event.type === 'button') {
      host.log.write('E', 'pump', 'No flow, token=hunter2');
      throw new Error('The pump is stuck, token=hunter2');
    }
    while (leaked.length < host.system.uptimeMs() / 60_000) leaked.push(new Uint8Array(1024));
    handle(event, bytes);
  };
}
