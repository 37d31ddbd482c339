import { EventEmitter } from 'node:events';
import { existsSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import PQueue from 'p-queue';
import { FleetError } from '../../../api/errors.ts';
import { boardIdOf } from './chips.ts';
import { BoardConsole } from './console.ts';
import { openFailure, unplugged } from './port-errors.ts';
import { canonicalPath, identityOf } from './port-names.ts';
import type { ListedPort, Port, PortSystem } from './port.ts';
import { SOCKET_SCHEME } from './socket-port.ts';

/** Listing starts a program on Linux, so a device's absence is believed for a while. Its presence never is. */
const ABSENT_FOR_MS = 500;
const RETURN_POLL_MS = 200;
const RETURN_WAIT_MS = 10_000;

/** A port that the user has picked, in a form that can be stored and found again. */
export interface PortRef {
  path: string;
  identity: string;
}

export type FoundPort = ListedPort & PortRef;

export interface Loan {
  /** Open, with the board not reset. `reopen` replaces it. */
  readonly port: Port;
  /** Closes the port and opens the same device again, under whatever name it returns with. */
  reopen(waitMs?: number): Promise<Port>;
  /** Lets the console be linked, and waits for `use`. Only this job can take the port back, with `reopen`. */
  release<Result>(use: (path: string) => Promise<Result>): Promise<Result>;
}

/** A share in a port's console. The port closes when the last user has left. */
export interface Attachment {
  console: BoardConsole;
  leave(): void;
}

interface Slot {
  shared?: { console: BoardConsole; users: Set<Attachment> };
  /** What the job that has the port is doing. */
  job?: string;
  released?: boolean;
  steps: PQueue;
}

/** The one owner of the computer's ports. Links and terminals share a port, and a job has it to itself. */
export class Ports extends EventEmitter<{ changed: [] }> {
  readonly #system: PortSystem;
  readonly #slots = new Map<string, Slot>();
  #listing: Promise<FoundPort[]> | undefined;
  #lastListing = { at: -Infinity, ports: [] as FoundPort[] };

  constructor(system: PortSystem) {
    super();
    this.#system = system;
  }

  /** Opens none. Rejects, with the remedy, where the system cannot list them. */
  list(): Promise<FoundPort[]> {
    return (this.#listing ??= this.#system
      .list()
      .then((ports) => Promise.all(ports.map(withIdentity)))
      .then((ports) => {
        this.#lastListing = { at: performance.now(), ports };
        return ports;
      })
      .finally(() => (this.#listing = undefined)));
  }

  /** The device that a typed name stands for now. */
  async find(typed: string): Promise<FoundPort> {
    const path = await canonicalPath(typed);
    const listed = path.startsWith(SOCKET_SCHEME) ? [] : await this.list().catch(() => []);
    return listed.find((port) => port.path === path) ?? withIdentity({ path, usb: null });
  }

  /** Where a device from before is now. Another device that has taken its name is not it. */
  async locate({ path, identity }: PortRef): Promise<FoundPort | undefined> {
    const isIt = (port: FoundPort): boolean => port.identity === identity;
    if (!identity.startsWith('usb:')) {
      const present = path.startsWith(SOCKET_SCHEME) || existsSync(path) || process.platform === 'win32';
      return present ? [await this.find(path)].find(isIt) : undefined;
    }
    const { at, ports } = this.#lastListing;
    if (performance.now() - at < ABSENT_FOR_MS && !ports.some(isIt)) return undefined;
    const same = (await this.list().catch(() => [])).filter(isIt);
    // Cheap bridges share one serial number, and then only the name is left to go by.
    return same.length === 1 ? same[0] : same.find((port) => port.path === path);
  }

  /** What the job that has the port is doing, if one has. */
  jobOn(port: FoundPort): string | null {
    return this.#slotOf(port).job ?? null;
  }

  /** Shares the port's console. It closes when a job borrows the port. */
  attach(found: FoundPort): Promise<Attachment> {
    const slot = this.#slotOf(found);
    return slot.steps.add(async () => {
      if (slot.job && !slot.released) throw busy(found.path, slot.job);
      if (!slot.shared || slot.shared.console.port.closed) {
        await slot.shared?.console.port.close();
        slot.shared = { console: new BoardConsole(await this.#system.open(found)), users: new Set() };
      }
      const { console, users } = slot.shared;
      const attachment: Attachment = {
        console,
        leave: () => {
          if (users.delete(attachment) && users.size === 0) void console.port.close();
        },
      };
      users.add(attachment);
      return attachment;
    });
  }

  /** Gives a job the port. `doing` completes "is busy …", such as "being flashed". Links return afterwards. */
  async lend<Result>(typed: string, doing: string, job: (loan: Loan) => Promise<Result>): Promise<Result> {
    let found = await this.find(typed);
    const slot = this.#slotOf(found);
    if (slot.job) throw busy(found.path, slot.job);
    slot.job = doing;
    let port: Port | undefined;
    const take = async (): Promise<Port> => {
      slot.released = false;
      this.emit('changed');
      await slot.steps.add(async () => slot.shared?.console.port.close());
      await port?.close();
      return (port = await this.#system.open(found));
    };
    const untilBack = async <Value>(waitMs: number, use: () => Promise<Value>): Promise<Value> => {
      for (const deadline = performance.now() + waitMs; ; await sleep(RETURN_POLL_MS)) {
        try {
          // A device with no serial number is known by its name alone.
          const here = found.usb?.serialNumber ? await this.locate(found) : await this.find(found.path);
          if (!here) throw openFailure(found.path, 'not found');
          this.#slots.set(keyOf((found = here)), slot);
          return await use();
        } catch (error) {
          if (performance.now() < deadline) continue;
          throw error instanceof FleetError && error.code === 'not-found' ? unplugged(found.path) : error;
        }
      }
    };
    try {
      const first = await take();
      return await job({
        get port() {
          return port ?? first;
        },
        reopen: async (waitMs = RETURN_WAIT_MS) => {
          await port?.close();
          return untilBack(waitMs, take);
        },
        release: async (use) => {
          await port?.close();
          const path = await untilBack(RETURN_WAIT_MS, () => Promise.resolve(found.path));
          slot.released = true;
          return use(path);
        },
      });
    } finally {
      await port?.close();
      slot.job = undefined;
      this.emit('changed');
    }
  }

  #slotOf(port: FoundPort): Slot {
    const slot = this.#slots.get(keyOf(port)) ?? { steps: new PQueue({ concurrency: 1 }) };
    this.#slots.set(keyOf(port), slot);
    return slot;
  }
}

/** Only Espressif's serial numbers are sure to be unique, and only its ports come and go with a reset. */
function keyOf(port: FoundPort): string {
  return boardIdOf(port.usb) ?? port.path;
}

async function withIdentity(port: ListedPort): Promise<FoundPort> {
  return { ...port, identity: await identityOf(port) };
}

function busy(path: string, job: string): FleetError {
  return new FleetError('busy', `The board on ${path} is busy ${job}.`);
}
