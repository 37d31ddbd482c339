import type { LogLevel, LogLine } from '../../firmware/protocol/records.ts';
import type { FileStore } from './hardware/file-store.ts';
import type { Counters, Hardware } from './hardware/hardware.ts';
import type { Pins } from './hardware/pins.ts';
import type { SettingsStore } from './hardware/settings-store.ts';
import type { LoaderFaults } from './loader/faults.ts';
import type { Machine } from './machine.ts';

/** A running board: where to reach it, and what a person at its desk could do to it. */
export class VirtualBoard {
  readonly id: string;
  /** The firmware lists its files once, so it sees a change made here only after a `reset`. */
  readonly files: FileStore;
  readonly settings: SettingsStore;
  readonly pins: Pins;
  readonly counters: Readonly<Counters>;
  /** After a pulled cable, `powerOn` puts it back. */
  readonly loaderFaults: LoaderFaults;
  readonly #hardware: Hardware;
  readonly #machine: Machine;

  constructor(hardware: Hardware, machine: Machine) {
    this.id = hardware.id;
    this.files = hardware.files;
    this.settings = hardware.settings;
    this.pins = hardware.pins;
    this.counters = hardware.counters;
    this.loaderFaults = hardware.loaderFaults;
    this.#hardware = hardware;
    this.#machine = machine;
  }

  get host(): string {
    return this.#hardware.address;
  }

  get port(): number {
    return this.#hardware.servers.management.port;
  }

  get gatewayPort(): number {
    return this.#hardware.servers.gateway.port;
  }

  get serial(): string {
    return this.#hardware.usb.name;
  }

  /** What `sim` prints. */
  toJSON(): Pick<VirtualBoard, 'id' | 'host' | 'port' | 'gatewayPort' | 'serial'> {
    const { id, host, port, gatewayPort, serial } = this;
    return { id, host, port, gatewayPort, serial };
  }

  /** The log ring of the latest boot. */
  logs(): LogLine[] {
    return this.#machine.nodeHost?.host.log.read(0, Infinity) ?? [];
  }

  /** Logs a line, as a part of the host would. */
  log(level: LogLevel, tag: string, text: string): void {
    this.#machine.nodeHost?.host.log.write(level, tag, text);
    this.#machine.loop?.post({ type: 'log' });
  }

  /** All 16 MB, as a flasher would find them. */
  readFlash(): Buffer {
    return this.#hardware.flash.read();
  }

  pressBoot(): void {
    this.#machine.loop?.post({ type: 'button' });
  }

  /** Its connections go silent without closing. */
  cutPower(): void {
    this.#machine.stop('sudden');
  }

  /** Cuts the power halfway through the `count`th flash write from now, and resolves then. */
  cutPowerAtWrite(count: number): Promise<void> {
    return new Promise((resolve) => {
      const cut = (): void => {
        this.cutPower();
        resolve();
      };
      this.#hardware.plannedCut = { atWrite: this.counters.flashWrites + count, cut };
    });
  }

  /** Starts the board, where it was unless told otherwise. Port 0 is any free one. */
  async powerOn({
    host = this.host,
    port = this.port,
  }: { host?: string; port?: number } = {}): Promise<void> {
    const { management, gateway } = this.#hardware.servers;
    this.cutPower();
    if (host !== this.host || port !== this.port) {
      await management.bind(host, port);
      this.#hardware.tcp.abandonForgotten();
    }
    if (host !== this.host) await gateway.bind(host, this.gatewayPort);
    this.#hardware.address = host;
    this.#hardware.usb.plugIn();
    await this.#machine.start({ reason: 'power' });
    await this.#machine.settle();
  }

  /** Cuts the power and restores it. */
  reset(): Promise<void> {
    return this.powerOn();
  }

  /** Resolves when the script has next started without crashing. */
  nextBoot(): Promise<void> {
    return this.#machine.nextBoot();
  }

  /** Nothing crosses the network until `unfreezeLink`, and neither end is told. */
  freezeLink(): void {
    this.#hardware.link.setBlocked('frozen', true);
  }

  unfreezeLink(): void {
    this.#hardware.link.setBlocked('frozen', false);
  }

  dropWifi(): void {
    this.#machine.nodeHost?.dropWifi();
  }

  /** Leaves about `leaveBytes` free for files. `Infinity` undoes it. */
  fillFlash(leaveBytes = 0): void {
    this.files.fill(leaveBytes);
  }

  /** Moves the clock, the uptime and all timers on, except for network timeouts. */
  advance(ms: number): Promise<void> {
    return this.#hardware.time.advance(ms, () => this.#machine.settle());
  }
}
