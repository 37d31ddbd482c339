// The engine's own process: `engine-process DATA_FOLDER STARTER_PID [INTERFACE_ADDRESS]`.
// It lasts until its last client leaves.
import { Console } from 'node:console';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { appendFileSync, existsSync, mkdtempSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { Writable } from 'node:stream';
import { setFlagsFromString } from 'node:v8';
import { rescueEngine } from '../app-data/rescue.ts';
import { startEngine } from '../engine.ts';
import { LOG_FILE } from './data-folder.ts';
import { publishAddress, withdrawAddress } from './engine-address.ts';
import { lockFolder } from './folder-lock.ts';
import { socketChannel } from './socket-channel.ts';

/** Whoever started the engine connects at once, unless it has meanwhile been served by another engine. */
const FIRST_CLIENT_MS = 10_000;
const STARTER_POLL_MS = 200;
const DRAIN_MS = 300;
/** Leaves room for the socket's own name within the 104 bytes that macOS allows. */
const MAX_SOCKET_FOLDER_BYTES = 80;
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

// In a new folder that only the user can enter. The data folder's own path may be too long for a socket.
const isWindows = process.platform === 'win32';
const canHoldSocket = existsSync(tmpdir()) && Buffer.byteLength(tmpdir()) <= MAX_SOCKET_FOLDER_BYTES;
const socketPath = isWindows
  ? `\\\\.\\pipe\\mimifleet-${randomUUID()}`
  : join(mkdtempSync(join(canHoldSocket ? tmpdir() : '/tmp', 'mimifleet-')), 'engine');
let clientCount = 0;
let stopping = false;

const server = createServer((socket) => {
  clientCount++;
  engine.accept(socketChannel(socket));
  socket.on('close', () => {
    clientCount--;
    void stopIfUnused();
  });
});
await once(server.listen(socketPath), 'listening');
publishAddress(dataFolder, socketPath);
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

async function stop(): Promise<void> {
  if (stopping) return;
  stopping = true;
  server.close();
  withdrawAddress(dataFolder);
  // The address no longer leads there if the data folder has been moved or deleted.
  if (!isWindows) rmSync(dirname(socketPath), { recursive: true, force: true });
  await engine.stop();
  unlock();
  // Node can deadlock in `process.exit` while V8 is busy, so that is only for a process that has not drained.
  setTimeout(() => process.exit(0), DRAIN_MS).unref();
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
    const isFull = (statSync(path, { throwIfNoEntry: false })?.size ?? 0) > MAX_LOG_BYTES;
    (isFull ? writeFileSync : appendFileSync)(path, text);
    done();
  };
  globalThis.console = new Console(new Writable({ write }));
  process.on('uncaughtExceptionMonitor', (error) => console.error(new Date().toISOString(), error));
}
