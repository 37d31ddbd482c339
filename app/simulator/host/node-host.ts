import { getRandomValues } from 'node:crypto';
import type { BootReport, Host } from '../../../firmware/core/host.ts';
import type { Engine } from '../engines/engine.ts';
import type { Hardware } from '../hardware/hardware.ts';
import type { PinDrive } from '../hardware/pins.ts';
import { codec, utf8 } from './codec.ts';
import { createDial } from './dial.ts';
import { createFiles } from './files.ts';
import { accessFlash } from './flash-access.ts';
import { createHeapGauge } from './heap.ts';
import { checkRange } from './host-error.ts';
import { createHttp } from './http.ts';
import { createLog } from './log.ts';
import type { ScriptLoop } from './script-loop.ts';
import { createSlots } from './slots.ts';
import { createSockets } from './sockets.ts';
import { createClock, createTimer } from './time.ts';
import { createWifi } from './wifi.ts';

const MAX_RANDOM_BYTES = 65_536;

export interface NodeHost {
  host: Host;
  /** Starts answering callers, once the script has said which servers it wants. */
  openServers(): void;
  dropWifi(): void;
}

export interface BootContext {
  hardware: Hardware;
  loop: ScriptLoop;
  engine: Engine;
  report: BootReport;
  restart: () => void;
  wipe: () => void;
}

/** The `Host` for one boot. */
export function createNodeHost({ hardware, loop, engine, report, restart, wipe }: BootContext): NodeHost {
  const { time, settings, pins, usb } = hardware;
  const bootedAt = time.now();
  const uptimeMs = (): number => Math.floor(time.now() - bootedAt);
  const print = (output: string | Uint8Array): void => loop.output(() => usb.write(output));
  const flash = accessFlash(hardware, loop);
  const wifi = createWifi(hardware, loop);
  const hasNetwork = (): boolean => wifi.network.status().connected;
  const dial = createDial(hardware, loop, hasNetwork);
  const sockets = createSockets(hardware, loop, dial);
  const setPin = (pin: number, mode: PinDrive): void => {
    if (loop.alive) pins.set(pin, mode);
  };

  usb.onInput = (bytes) => loop.post({ type: 'console' }, bytes);

  const host: Host = {
    system: {
      boot: () => structuredClone(report),
      uptimeMs,
      heap: createHeapGauge(engine, () => hardware.tcp.connectionCount),
      random(length) {
        checkRange(0, length, MAX_RANDOM_BYTES);
        return getRandomValues(new Uint8Array(length));
      },
      restart: () => void setImmediate(() => loop.output(restart)),
      wipe: () => void setImmediate(() => loop.output(wipe)),
    },
    clock: createClock(hardware, hasNetwork),
    timer: createTimer(loop),
    utf8,
    codec,
    log: createLog(uptimeMs, print),
    files: createFiles(hardware, flash),
    settings: {
      get: (namespace, key, type) => settings.get(namespace, key, type),
      set: (namespace, key, type, value) =>
        flash.writeAtomically(() => settings.set(namespace, key, type, value)),
      erase: (namespace, key) => flash.writeAtomically(() => settings.erase(namespace, key)),
    },
    gpio: {
      read: (pin) => pins.read(pin),
      drive: setPin,
      release: (pin, pull) => setPin(pin, pull === 'up' ? 'pulled-up' : 'input'),
      light: (pin, on) => setPin(pin, on ? 1 : 'input'),
    },
    slots: createSlots(hardware, flash),
    http: createHttp(hardware, loop, dial),
    sockets: sockets.sockets,
    console: { write: (bytes) => print(Buffer.from(bytes)) },
    network: wifi.network,
  };
  return { host, openServers: () => sockets.open(), dropWifi: () => wifi.drop() };
}
