import { BoardFolder } from './board-folder.ts';
import { lightEngines } from './engines/light.ts';
import { quickJsEngine } from './engines/quickjs.ts';
import { assembleHardware, type Hardware, type StoredBoard } from './hardware/hardware.ts';
import { Air } from './hardware/link.ts';
import { readRecord, type Shelf, writeRecord } from './hardware/shelf.ts';
import { watchForLoader } from './loader/loader.ts';
import { type EngineFactory, Machine } from './machine.ts';
import { type Responder, startResponder } from './mdns/responder.ts';
import { makeBoards } from './new-boards.ts';
import type { BoardOptions } from './options.ts';
import { VirtualBoard } from './virtual-board.ts';
import { readBuiltInBundle } from './virtual-image.ts';

/** Each board takes three ports, and a connection or two. */
const MAX_LIGHT_BOARDS = 5000;
/** Each has a WebAssembly memory of its own. */
const MAX_FULL_BOARDS = 500;

export interface FleetOptions extends BoardOptions {
  /** One unless given, or as many as `dir` keeps. */
  count?: number;
  onReady?: (board: VirtualBoard) => void;
}

export interface VirtualFleet {
  boards: VirtualBoard[];
  /** A clean stop, with an mDNS goodbye. */
  close(): Promise<void>;
}

interface Shared {
  options: FleetOptions;
  air: Air;
  createEngine: EngineFactory;
  responder: Responder | null;
  cleanups: AsyncDisposableStack;
}

export async function startVirtualFleet(options: FleetOptions = {}): Promise<VirtualFleet> {
  const { light, dir, mdns = true, interfaceAddress = '127.0.0.1' } = options;
  await using cleanups = new AsyncDisposableStack();
  const folder = dir === undefined ? null : cleanups.adopt(new BoardFolder(dir), (open) => open.close());
  const count = options.count ?? Math.max(1, folder?.count() ?? 0);
  if (!Number.isInteger(count) || count < 1 || count > (light ? MAX_LIGHT_BOARDS : MAX_FULL_BOARDS)) {
    throw new RangeError(
      `A fleet has 1 to ${MAX_FULL_BOARDS} boards, or up to ${MAX_LIGHT_BOARDS} light ones.`,
    );
  }
  const kept = folder?.load(count) ?? [];
  const made = (await makeBoards(count - kept.length, options)).map((board) => folder?.add(board) ?? board);
  const createEngine = light ? lightEngines(options.bundle ?? (await readBuiltInBundle())) : quickJsEngine;
  const responder = mdns ? await startResponder(interfaceAddress) : null;
  const shared = { options, air: new Air(), createEngine, responder, cleanups };

  const boards: VirtualBoard[] = [];
  try {
    for (const stored of [...kept, ...made]) boards.push(await startBoard(stored, shared));
  } finally {
    // Added last so that it runs first: a board that has stopped has no service left to say goodbye for.
    if (responder) cleanups.defer(() => responder.close());
  }
  const running = cleanups.move();
  return { boards, close: () => running.disposeAsync() };
}

async function startBoard(stored: StoredBoard, shared: Shared): Promise<VirtualBoard> {
  const { options, air, createEngine, responder, cleanups } = shared;
  const hardware: Hardware = assembleHardware(stored, options, air, (text) => {
    if (!text) return responder?.withdraw(stored.id);
    const { address, servers, link } = hardware;
    responder?.publish({
      id: stored.id,
      address,
      port: servers.management.port,
      text,
      muted: () => link.blocked,
    });
  });
  const machine = new Machine(hardware, createEngine);
  watchForLoader(hardware, machine);
  cleanups.defer(() => {
    machine.stop('sudden');
    for (const part of [...Object.values(hardware.servers), hardware.tcp, hardware.usb]) part.close();
  });
  await bindPorts(hardware, stored.shelves.state);
  await machine.start({ reason: 'power' });
  const board = new VirtualBoard(hardware, machine);
  options.onReady?.(board);
  return board;
}

/** A kept board takes the ports that it had, where they are still free. */
async function bindPorts({ address, servers, usb }: Hardware, state: Shelf): Promise<void> {
  const { management, gateway } = servers;
  const kept = readRecord(state, 'ports') as Record<'management' | 'gateway' | 'usb', number> | undefined;
  await management.bind(address, kept?.management ?? 0).catch(() => management.bind(address, 0));
  await gateway.bind(address, kept?.gateway ?? 0).catch(() => gateway.bind(address, 0));
  await usb.bind(kept?.usb ?? 0).catch(() => usb.bind(0));
  writeRecord(state, 'ports', { management: management.port, gateway: gateway.port, usb: usb.port });
}
