import type { Hardware } from '../hardware/hardware.ts';
import type { ScriptLoop } from '../host/script-loop.ts';
import type { StockBuild } from './image.ts';

export const MOUNT = '/spiffs/';

/** One boot of the stand-in: what its console, tools and gateway share. */
export class StockDevice {
  readonly hardware: Hardware;
  readonly loop: ScriptLoop;
  readonly build: StockBuild;
  readonly restart: () => void;
  online = false;
  readonly #bootedAt: number;

  constructor(hardware: Hardware, loop: ScriptLoop, build: StockBuild, restart: () => void) {
    this.hardware = hardware;
    this.loop = loop;
    this.build = build;
    this.restart = restart;
    this.#bootedAt = hardware.time.now();
  }

  get uptimeMs(): number {
    return Math.floor(this.hardware.time.now() - this.#bootedAt);
  }

  /** Each LF goes out as CRLF, in file content too. */
  print(...parts: (string | Buffer)[]): void {
    const raw = Buffer.concat(parts.map((part) => Buffer.from(part))).toString('latin1');
    this.loop.output(() => this.hardware.usb.write(Buffer.from(raw.replaceAll('\n', '\r\n'), 'latin1')));
  }

  log(level: 'I' | 'W' | 'E', tag: string, text: string): void {
    this.print(`${level} (${this.uptimeMs}) ${tag}: ${text}\n`);
  }

  /** By full path. */
  read(path: string): Buffer | undefined {
    return this.hardware.files.get(path.slice(MOUNT.length));
  }

  /** False if the file cannot be opened. A full flash cuts the content short, unnoticed. */
  write(path: string, content: Buffer): boolean {
    const { files, counters } = this.hardware;
    const name = path.slice(MOUNT.length);
    const fits = /^[^/\0][^\0]*$/.test(name) && Buffer.byteLength(name) <= (this.build.later ? 62 : 30);
    const room = fits ? files.room(name, content.length) : null;
    if (room === null) return false;
    counters.flashWrites++;
    files.put(name, content.subarray(0, room + (files.get(name)?.length ?? 0)));
    return true;
  }

  paths(prefix = MOUNT): string[] {
    return this.hardware.files
      .paths()
      .map((name) => MOUNT + name)
      .filter((path) => path.startsWith(prefix));
  }

  /** NVS wins over the build. `place` is `namespace/key`. */
  setting(place: string): string {
    return this.stored(place) || (this.build.settings[place] ?? '');
  }

  stored(place: string, type: 'string' | 'u16' = 'string'): string {
    const [namespace = '', key = ''] = place.split('/');
    return this.hardware.settings.get(namespace, key, type) ?? '';
  }

  /** Null erases. */
  store(place: string, value: string | null, type: 'string' | 'u16' = 'string'): void {
    const [namespace = '', key = ''] = place.split('/');
    if (value === null) this.hardware.settings.erase(namespace, key);
    else this.hardware.settings.set(namespace, key, type, value);
  }
}
