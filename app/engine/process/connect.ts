import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { connect } from 'node:net';
import { networkInterfaces, tmpdir } from 'node:os';
import { extname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { createClient, type FleetClient } from '../../api/client.ts';
import { FleetError, toErrorData } from '../../api/errors.ts';
import { listInterfaces } from '../discovery/interfaces.ts';
import { diskFull, hasRoom } from '../store/storage-errors.ts';
import { LOG_FILE, prepareDataFolder, resolveDataFolder } from './data-folder.ts';
import { readAddress } from './engine-address.ts';
import { socketChannel } from './socket-channel.ts';

const START_TIMEOUT_MS = 60_000;
const POLL_MS = 10;

/** Starts a script in a process of its own, and gives its exit status. */
export type Launcher = (script: string, args: string[]) => Promise<number | null>;

export interface ConnectOptions {
  dataFolder?: string;
  interfaceAddress?: string;
  launch?: Launcher;
  /** Also joins an engine that could not start, and so answers only `data.*`. */
  evenIfRefusing?: boolean;
}

/** Joins the engine that holds the data folder, starting one if there is none. */
export async function connectToEngine(options: ConnectOptions): Promise<FleetClient> {
  const { interfaceAddress, launch = launchDetached } = options;
  const dataFolder = resolveDataFolder(options.dataFolder);
  if (interfaceAddress) checkInterface(interfaceAddress);
  prepareDataFolder(dataFolder);
  const script = fileURLToPath(new URL(`engine-process${extname(import.meta.url)}`, import.meta.url));
  const child: { status: number | null | 'running' } = { status: 0 };

  for (
    const deadline = performance.now() + START_TIMEOUT_MS;
    performance.now() < deadline;
    await sleep(POLL_MS)
  ) {
    const client = await tryToJoin(dataFolder, options);
    if (client) return client;
    if (child.status === 'running') continue;
    // Status 0: it found the folder held, by an engine that is about to listen or to end.
    if (child.status !== 0) break;
    child.status = 'running';
    void launch(script, [dataFolder, String(process.pid), interfaceAddress ?? '']).then(
      (status) => (child.status = status),
    );
  }
  throw child.status === 0 || child.status === 'running' ? notAnswering(dataFolder) : notStarting(dataFolder);
}

function notAnswering(dataFolder: string): FleetError {
  return new FleetError(
    'engine-gone',
    `Another Mimi Fleet holds ${dataFolder}, and does not answer. Let it finish if it is repairing the data. ` +
      'Otherwise it is suspended or runs as another user: resume or close it.',
  );
}

/** Without room, it cannot even write its address or its log. */
function notStarting(dataFolder: string): FleetError {
  const full = [dataFolder, tmpdir()].find((folder) => !hasRoom(folder));
  if (full) return diskFull(full);
  return new FleetError(
    'engine-gone',
    `The engine did not start. ${join(dataFolder, LOG_FILE)} may say why.`,
  );
}

async function tryToJoin(
  dataFolder: string,
  { interfaceAddress, evenIfRefusing }: ConnectOptions,
): Promise<FleetClient | null> {
  const path = readAddress(dataFolder);
  if (path === null) return null;
  const socket = connect({ path });
  if (!(await once(socket, 'connect').catch(() => false))) return null;
  const client = createClient(socketChannel(socket));
  // The system takes the connection for an engine that is suspended.
  const patience = setTimeout(() => socket.destroy(), START_TIMEOUT_MS);
  try {
    const { interfaces } = await client.call('discovery.get', {});
    const inUse = interfaces.filter(({ enabled }) => enabled).map(({ address }) => address);
    if (interfaceAddress && inUse.join() !== interfaceAddress) {
      throw new FleetError(
        'conflict',
        `Mimi Fleet already runs on this data folder, and looks for boards on ${inUse.join(', ') || 'no interface'}. ` +
          `Close it, or leave out the interface ${interfaceAddress}.`,
      );
    }
    return client;
  } catch (error) {
    const { code } = toErrorData(error);
    if (evenIfRefusing && code !== 'engine-gone' && code !== 'conflict') return client;
    client.close();
    if (code === 'engine-gone') return null;
    throw error;
  } finally {
    clearTimeout(patience);
  }
}

function checkInterface(address: string): void {
  const addresses = listInterfaces(networkInterfaces()).map((local) => local.address);
  if (addresses.includes(address)) return;
  throw new FleetError(
    'usage',
    `No interface has the address ${address}. This computer has: ${addresses.join(', ')}.`,
  );
}

/**
 * Under a steady stream, Node doubles its young heap up to 128 MB, though little in it lives; Electron does not.
 * The limit is no argument, since `execPath` may be the desktop app's command.
 */
export function engineEnvironment(): NodeJS.ProcessEnv {
  return { ...process.env, NODE_OPTIONS: `--max-semi-space-size=8 ${process.env.NODE_OPTIONS ?? ''}` };
}

/** Detached, so that Ctrl-C on one client does not end the engine under the others. */
function launchDetached(script: string, args: string[]): Promise<number | null> {
  const child = spawn(process.execPath, [script, ...args], {
    env: engineEnvironment(),
    detached: true,
    stdio: 'ignore',
    windowsHide: true,
  });
  child.unref();
  return new Promise((resolve) => child.on('exit', resolve).on('error', () => resolve(null)));
}
