import type { AccessPoint, Host } from '../../../firmware/core/host.ts';
import type { ServiceText } from '../../../firmware/protocol/constants.ts';
import type { Hardware } from '../hardware/hardware.ts';
import { HostFailure } from './host-error.ts';
import type { ScriptLoop } from './script-loop.ts';

const ACCESS_POINT: AccessPoint = { ssid: 'Virtual network', rssi: -52, channel: 6, auth: 3 };
const MAX_TXT_BYTES = 255;
const FIRST_RETRY_MS = 1000;
const LONGEST_RETRY_MS = 30_000;

export interface Wifi {
  network: Host['network'];
  /** The access point drops the board, which then tries again. */
  drop(): void;
}

export function createWifi(hardware: Hardware, loop: ScriptLoop): Wifi {
  const { joinWifi, accessPoints = [ACCESS_POINT] } = hardware.options;
  let credentials: [ssid: string, password: string] = ['', ''];
  let connected = false;
  let text: ServiceText | null = null;
  let cancelAttempt: (() => void) | undefined;

  function publish(): void {
    loop.output(() => {
      hardware.link.setBlocked('no-wifi', !connected);
      hardware.advertise(connected ? text : null);
    });
  }

  function setConnected(now: boolean): void {
    connected = now;
    publish();
    if (now) loop.post({ type: 'network-up' });
  }

  function attemptAfter(ms: number): void {
    cancelAttempt?.();
    cancelAttempt = loop.after(ms, () => {
      const outcome = joinWifi?.(...credentials) ?? 'connected';
      if (outcome === 'connected') return setConnected(true);
      loop.post({ type: 'network-down', reason: outcome });
      attemptAfter(Math.min(Math.max(FIRST_RETRY_MS, ms * 2), LONGEST_RETRY_MS));
    });
  }

  setConnected(!joinWifi);
  loop.onStop(() => hardware.advertise(null));

  return {
    network: {
      status: () =>
        connected
          ? { connected, address: hardware.address, rssi: ACCESS_POINT.rssi }
          : { connected, address: '0.0.0.0', rssi: 0 },
      join(ssid, password) {
        credentials = [ssid, password];
        if (joinWifi) setConnected(false);
        attemptAfter(0);
      },
      scan: () => loop.post({ type: 'network-scan', accessPoints: structuredClone(accessPoints) }),
      advertise(next) {
        if (Object.entries(next).some((pair) => Buffer.byteLength(pair.join('=')) > MAX_TXT_BYTES)) {
          throw new HostFailure('invalid', `A TXT string holds up to ${MAX_TXT_BYTES} bytes.`);
        }
        text = { ...next };
        publish();
      },
    },
    drop() {
      if (!connected) return;
      setConnected(false);
      loop.post({ type: 'network-down', reason: 'lost' });
      attemptAfter(FIRST_RETRY_MS);
    },
  };
}
