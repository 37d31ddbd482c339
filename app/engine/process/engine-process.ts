// The engine's own process: `engine-process DATA_FOLDER STARTER_PID [INTERFACE_ADDRESS]`.
// It lasts until its last client leaves.
import { Console } from 'node:console';
import { appendFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Writable } from 'node:stream';
import { setFlagsFromString } from 'node:v8';
import { rescueEngine } from '../app-data/rescue.ts';
import { startEngine } from '../engine.ts';
import { logTrouble } from '../log.ts';
import { LOG_FILE } from './data-folder.ts';
import { withdrawAddress } from './engine-address.ts';
import { lockFolder } from './folder-lock.ts';
import { listenForClients } from './listener.ts';
import { socketChannel } from './socket-channel.ts';

/** Whoever started the engine connects at once, unless it has meanwhile been served by another engine. */
const FIRST_CLIENT_MS = 10_000;
const STARTER_POLL_MS = 200;
const DRAIN_MS = 300;
const MAX_LOG_BYTES = 1 << 20;

const [dataFolder = '', starterPid, interfaceAddress] = process.argv.slice(2);
// Conversations are private, also in a folder that others may list.
process.umask(0o077);
const unlock = lockFolder(dataFolder) ?? process.exit(0);
logToFile(join(dataFolder, LOG_FILE));
withdrawAddress(dataFolder);

const engine = await startEngine({
  dataFolder,
  interfaces: interfaceAddress ? [interfaceAddress] : undefined,
  end: stop,
}).catch((error: unknown) => rescueEngine(error, { dataFolder, end: stop }));
// Left to itself, V8 lets a heap grow fourfold between collections, and the engine runs for weeks.
setFlagsFromString('--heap-growing-percent=30');

let clientCount = 0;
let stopping = false;

const stopListening = await listenForClients(dataFolder, (socket) => {
  clientCount++;
  engine.accept(socketChannel(socket));
  socket.on('close', () => {
    clientCount--;
    void stopIfUnused();
  });
});
const waitUntil = performance.now() + FIRST_CLIENT_MS;
const firstClientWait = setInterval(() => {
  if (performance.now() < waitUntil && isRunning(Number(starterPid))) return;
  clearInterval(firstClientWait);
  void stopIfUnused();
}, STARTER_POLL_MS).unref();
for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => void stop());

async function stopIfUnused(): Promise<void> {
  await engine.whenIdle();
  if (clientCount === 0) await stop();
}

/** `meanwhile` runs with the database closed and the folder still held. */
async function stop(meanwhile?: () => Promise<unknown>): Promise<void> {
  if (stopping) return;
  stopping = true;
  stopListening();
  try {
    await engine.stop();
    await meanwhile?.();
  } finally {
    unlock();
    // Node can deadlock in `process.exit` while V8 is busy, so that is only for a process that has not drained.
    setTimeout(() => process.exit(0), DRAIN_MS).unref();
  }
}

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}

/** The process has no terminal. */
function logToFile(path: string): void {
  const write = (text: Buffer, _encoding: unknown, done: () => void): void => {
    try {
      const isFull = (statSync(path, { throwIfNoEntry: false })?.size ?? 0) > MAX_LOG_BYTES;
      (isFull ? writeFileSync : appendFileSync)(path, text);
    } catch {
      // On a full disk the line is lost, and the log goes on later.
    }
    done();
  };
  globalThis.console = new Console(new Writable({ write }));
  process.on('uncaughtExceptionMonitor', (error) => logTrouble(error));
}
