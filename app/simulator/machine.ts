import { TRIAL_MS } from '../../firmware/protocol/constants.ts';
import { type Engine, RunawayError } from './engines/engine.ts';
import type { BootPlan, Reset } from './hardware/bootloader.ts';
import type { Hardware } from './hardware/hardware.ts';
import { createNodeHost, type NodeHost } from './host/node-host.ts';
import { ScriptLoop } from './host/script-loop.ts';
import { PACE } from './pace.ts';
import { StockDevice } from './stock/device.ts';
import type { StockBuild } from './stock/image.ts';
import { startStock } from './stock/start.ts';

const STABLE_AFTER_MS = 60_000;
const NOTHING_TO_BOOT = 'ESP-ROM:esp32s3-20210327\r\ninvalid header: 0xffffffff\r\n';
const CRASH_LINES = 12;
const REBOOT_MS = 20;
/** Keeps a board that can only crash from taking a whole core. */
const STRANDED_REBOOT_MS = 5000;

export type EngineFactory = (slotBundle: Buffer) => Engine | Promise<Engine>;

function describe(thrown: unknown): { summary: string; stack: string } {
  try {
    return { summary: String(thrown), stack: thrown instanceof Error ? (thrown.stack ?? '') : '' };
  } catch {
    // A script can throw anything, such as an object without `toString`.
    return { summary: '(no text)', stack: '' };
  }
}

/** Power, resets and crashes: takes a board from one boot to the next. */
export class Machine {
  readonly #hardware: Hardware;
  readonly #createEngine: EngineFactory;
  #starting: Promise<void> | undefined;
  #cancelReboot: (() => void) | undefined;
  #nextBoot = Promise.withResolvers<undefined>();
  /** Null while the board is off or between boots. */
  loop: ScriptLoop | null = null;
  /** That of the latest boot, whose log can still be read after it has ended. */
  nodeHost: NodeHost | null = null;
  /** Called at the next stop, for the loader, which runs in place of any firmware. */
  onStop: (() => void) | null = null;

  constructor(hardware: Hardware, createEngine: EngineFactory) {
    this.#hardware = hardware;
    this.#createEngine = createEngine;
  }

  /** Resolves when the script has next started without crashing. */
  nextBoot(): Promise<void> {
    return this.#nextBoot.promise;
  }

  /** Resolves when the script has started or crashed. */
  start(reset: Reset): Promise<void> {
    this.stop('sudden');
    return (this.#starting = this.#boot(reset));
  }

  /** Only a planned stop lets connections close in good order, and keeps the outputs. */
  stop(how: 'planned' | 'sudden'): void {
    const { tcp, pins } = this.#hardware;
    this.#cancelReboot?.();
    this.onStop?.();
    this.onStop = null;
    if (how === 'sudden') tcp.silence();
    pins.reset({ keepOutputs: how === 'planned' });
    this.loop?.stop();
    this.loop = null;
  }

  async settle(): Promise<void> {
    await this.#starting;
    await this.loop?.idle();
  }

  reboot(reset: Reset, how: 'planned' | 'sudden' = reset.crash ? 'sudden' : 'planned'): void {
    const { bootloader, options, time } = this.#hardware;
    this.stop(how);
    const delay = options.paced ? PACE.reboot : bootloader.stranded ? STRANDED_REBOOT_MS : REBOOT_MS;
    this.#cancelReboot = time.after(delay, () => void (this.#starting = this.#boot(reset)));
  }

  async #boot(reset: Reset): Promise<void> {
    const { bootloader, counters, flash } = this.#hardware;
    const plan = flash.bootable ? bootloader.start(reset) : null;
    if (!plan) return this.#hardware.usb.write(NOTHING_TO_BOOT);
    const loop = (this.loop = new ScriptLoop(this.#hardware));
    counters.boots++;
    if (plan.image.stock) return this.#runStock(loop, plan.image.stock, plan.image.version);
    if (!plan.managementOnly) loop.after(STABLE_AFTER_MS, () => bootloader.markStable());
    if (bootloader.onTrial) {
      loop.after(TRIAL_MS, () => {
        if (bootloader.onTrial) this.reboot({ reason: 'software', trialExpired: true });
      });
    }
    try {
      if (!plan.image.bundle) throw new Error('The image holds no script that a virtual board could run.');
      const engine = await this.#createEngine(plan.image.bundle);
      if (loop.alive) this.#runScript(loop, engine, plan, reset);
    } catch (error) {
      this.#crash(loop, error);
    }
  }

  #runScript(loop: ScriptLoop, engine: Engine, { image, managementOnly }: BootPlan, reset: Reset): void {
    const hardware = this.#hardware;
    const { id, bootloader, options } = hardware;
    const nodeHost = (this.nodeHost = createNodeHost({
      hardware,
      loop,
      engine,
      restart: () => this.reboot({ reason: 'software' }),
      wipe: () => {
        this.reboot({ reason: 'software' });
        hardware.pins.reset({ keepOutputs: false });
        hardware.wipe();
      },
      report: {
        id,
        virtual: true,
        version: image.version,
        imageSha256: image.digest,
        onTrial: bootloader.onTrial,
        rollback: bootloader.rollback,
        resetReason: reset.reason,
        crash: reset.crash ?? null,
        storage: options.storage ?? hardware.flash.storage,
        pairingHeldOpen: options.pairable ?? false,
      },
    }));
    nodeHost.host.log.write(
      'I',
      'boot',
      `Virtual board ${id} starts ${image.version} (reset: ${reset.reason})`,
    );
    const handler = engine.start(
      nodeHost.host,
      managementOnly ? 'startManagementOnly' : 'start',
      (reason) => {
        const { summary, stack } = describe(reason);
        hardware.counters.unhandledRejections++;
        nodeHost.host.log.write('E', 'script', `Unhandled rejection: ${summary} ${stack}`);
        loop.post({ type: 'log' });
      },
    );
    loop.run((event, bytes) => {
      try {
        handler(event, bytes);
      } catch (error) {
        this.#crash(loop, error);
      }
    });
    if (!loop.alive) return;
    hardware.tcp.resetForgotten();
    nodeHost.openServers();
    this.#booted();
  }

  #runStock(loop: ScriptLoop, build: StockBuild, version: string): void {
    const restart = (): void => this.reboot({ reason: 'software' }, 'sudden');
    this.nodeHost = null;
    startStock(new StockDevice(this.#hardware, loop, build, restart), version);
    this.#booted();
  }

  #booted(): void {
    this.#nextBoot.resolve(undefined);
    this.#nextBoot = Promise.withResolvers();
  }

  #crash(loop: ScriptLoop, error: unknown): void {
    if (!loop.alive) return;
    const lines = this.nodeHost?.host.log.read(0, Infinity).slice(-CRASH_LINES);
    const crash = { ...describe(error), lines };
    this.#hardware.counters.crashes++;
    this.nodeHost?.host.log.write('E', 'script', `${crash.summary} ${crash.stack}`);
    this.reboot({ reason: error instanceof RunawayError ? 'watchdog' : 'crash', crash });
  }
}
