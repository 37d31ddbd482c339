// The engine's own process: `engine-process DATA_FOLDER [INTERFACE_ADDRESS]`. It lasts until its last client leaves.
import { Console } from 'node:console';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { appendFileSync, mkdtempSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { Writable } from 'node:stream';
import { answerCalls } from '../answer-calls.ts';
import { type Engine, startEngine } from '../engine.ts';
import { ADDRESS_FILE, LOG_FILE } from './data-folder.ts';
import { lockFolder } from './folder-lock.ts';
import { socketChannel } from './socket-channel.ts';

/** Whoever started the engine connects at once, unless it has died. */
const FIRST_CLIENT_MS = 10_000;
const DRAIN_MS = 300;
const MAX_LOG_BYTES = 1 << 20;

const [dataFolder = '', interfaceAddress] = process.argv.slice(2);
// Conversations are private, also in a folder that others may list.
process.umask(0o077);
const unlock = lockFolder(dataFolder) ?? process.exit(0);
logToFile(join(dataFolder, LOG_FILE));

const engine = await startEngine({
  dataFolder,
  interfaces: interfaceAddress ? [interfaceAddress] : undefined,
}).catch(refusing);

// In a new folder that only the user can enter. The data folder's own path may be too long for a socket.
const isWindows = process.platform === 'win32';
const socketPath = isWindows
  ? `\\\\.\\pipe\\mimifleet-${randomUUID()}`
  : join(mkdtempSync(join(tmpdir(), 'mimifleet-')), 'engine');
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
writeFileSync(join(dataFolder, ADDRESS_FILE), socketPath);
setTimeout(() => void stopIfUnused(), FIRST_CLIENT_MS).unref();
for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => void stop());

async function stopIfUnused(): Promise<void> {
  await engine.whenIdle();
  if (clientCount === 0) await stop();
}

async function stop(): Promise<void> {
  if (stopping) return;
  stopping = true;
  server.close();
  rmSync(join(dataFolder, ADDRESS_FILE), { force: true });
  if (!isWindows) rmSync(dirname(socketPath), { recursive: true, force: true });
  await engine.stop();
  unlock();
  // Node can deadlock in `process.exit` while V8 is busy, so that is only for a process that has not drained.
  setTimeout(() => process.exit(0), DRAIN_MS).unref();
}

/** An engine that cannot start still takes calls, so that each client learns why. */
function refusing(error: unknown): Engine {
  const refuse = (): never => {
    throw error;
  };
  return {
    accept: (channel) => void answerCalls(channel, refuse),
    whenIdle: () => Promise.resolve(),
    stop: () => Promise.resolve(),
  };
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
