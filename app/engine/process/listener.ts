import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { existsSync, mkdtempSync, rmSync } from 'node:fs';
import { createServer, type Socket } from 'node:net';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { inBackground } from '../background.ts';
import { identityOf, publishAddress, readAddress, SOCKET_NAME, withdrawAddress } from './engine-address.ts';

/** Leaves room for the socket's own name within the 104 bytes that macOS allows. */
const MAX_SOCKET_FOLDER_BYTES = 80;
const CHECK_MS = 2000;
const isWindows = process.platform === 'win32';

/**
 * Takes clients until the function that this gives is called. The system clears out old temporary files, and
 * nobody could join or replace an engine that had lost its socket, so it then makes another.
 */
export async function listenForClients(
  dataFolder: string,
  accept: (socket: Socket) => void,
): Promise<() => void> {
  const held = identityOf(dataFolder);
  // It may have been moved or deleted, and another engine may have made a new one in its place.
  const isStillHeld = (): boolean => existsSync(dataFolder) && identityOf(dataFolder) === held;
  let present = await listen(dataFolder, accept);
  const replace = async (): Promise<void> => {
    const next = await listen(dataFolder, accept);
    present.close();
    present = next;
  };
  const timer = setInterval(() => {
    const isLost = readAddress(dataFolder) !== present.path || !(isWindows || existsSync(present.path));
    if (isLost && isStillHeld()) inBackground('Listening anew', replace());
  }, CHECK_MS).unref();
  return () => {
    clearInterval(timer);
    if (isStillHeld()) withdrawAddress(dataFolder);
    present.close();
  };
}

async function listen(
  dataFolder: string,
  accept: (socket: Socket) => void,
): Promise<{ path: string; close(): void }> {
  const path = newSocketPath();
  const server = createServer(accept);
  const close = (): void => {
    server.close();
    if (!isWindows) rmSync(dirname(path), { recursive: true, force: true });
  };
  try {
    await once(server.listen(path), 'listening');
    publishAddress(dataFolder, path);
  } catch (error) {
    close();
    throw error;
  }
  return { path, close };
}

/** In a new folder that only the user can enter. The data folder's own path may be too long for a socket. */
function newSocketPath(): string {
  if (isWindows) return `\\\\.\\pipe\\mimifleet-${randomUUID()}`;
  const canHoldSocket = existsSync(tmpdir()) && Buffer.byteLength(tmpdir()) <= MAX_SOCKET_FOLDER_BYTES;
  return join(mkdtempSync(join(canHoldSocket ? tmpdir() : '/tmp', 'mimifleet-')), SOCKET_NAME);
}
