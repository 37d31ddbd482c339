import { readFileSync, rmdirSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';

/** Holds the path of the running engine's socket, and on a second line the folder that the engine holds. */
const ADDRESS_FILE = 'engine.address';
export const SOCKET_NAME = 'engine';

export function publishAddress(dataFolder: string, socketPath: string): void {
  writeFileSync(join(dataFolder, ADDRESS_FILE), `${socketPath}\n${identityOf(dataFolder)}`);
}

/** Null if there is none, if it came along with a copy of the folder, or if its place is now another user's. */
export function readAddress(dataFolder: string): string | null {
  try {
    const file = join(dataFolder, ADDRESS_FILE);
    const [socketPath = '', identity] = readFileSync(file, 'utf8').split('\n');
    if (identity !== identityOf(dataFolder)) return null;
    if (process.platform === 'win32') return socketPath;
    // What a damaged address names must not be deleted as a dead engine's socket.
    if (basename(socketPath) !== SOCKET_NAME) return null;
    return [process.getuid?.(), statSync(file).uid].includes(statSync(dirname(socketPath)).uid)
      ? socketPath
      : null;
  } catch {
    return null;
  }
}

/** For the holder of the folder's lock. Clears its own address and socket, or those of an engine that was killed. */
export function withdrawAddress(dataFolder: string): void {
  const socketPath = readAddress(dataFolder);
  rmSync(join(dataFolder, ADDRESS_FILE), { force: true });
  if (socketPath === null || process.platform === 'win32') return;
  rmSync(socketPath, { force: true });
  try {
    rmdirSync(dirname(socketPath));
  } catch {
    // Since a reboot, the name may have gone to something else.
  }
}

export function identityOf(folder: string): string {
  const { dev, ino } = statSync(folder, { bigint: true });
  return `${dev}:${ino}`;
}
