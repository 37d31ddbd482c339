import { statfs } from 'node:fs/promises';
import { availableParallelism, freemem, networkInterfaces, release, totalmem } from 'node:os';
import { PROTOCOL_VERSION } from '../../../firmware/protocol/constants.ts';
import manifest from '../../../package.json' with { type: 'json' };
import type { Diagnostics, Facts } from '../../api/diagnostics.ts';
import type { Board, DiscoverySettings } from '../../api/records.ts';
import type { UsbPorts } from '../../api/usb.ts';
import { listInterfaces } from '../discovery/interfaces.ts';
import { imageHash, time, version } from './allowed.ts';
import type { DatabaseFacts } from './database-facts.ts';
import { readEngineFaults } from './engine-faults.ts';

export interface LiveState {
  boards: Board[];
  discovery: DiscoverySettings;
  usb: UsbPorts;
}

/** Every field is picked by name, so that one added to a record later stays out. */
export async function gatherDiagnostics(
  dataFolder: string,
  { database, holds, ...history }: DatabaseFacts,
  live: LiveState | undefined,
): Promise<Diagnostics> {
  const disk = await statfs(dataFolder);
  return {
    app: {
      version: manifest.version,
      protocol: PROTOCOL_VERSION,
      node: process.versions.node,
      electron: 'electron' in process.versions ? process.versions.electron : null,
      madeAt: time(Date.now()),
      engineStarted: live !== undefined,
      engineSeconds: Math.round(process.uptime()),
      engineBytes: process.memoryUsage.rss(),
    },
    system: {
      platform: process.platform,
      release: release(),
      arch: process.arch,
      cores: availableParallelism(),
      memoryBytes: totalmem(),
      freeMemoryBytes: freemem(),
      freeDiskBytes: disk.bavail * disk.bsize,
    },
    interfaces: describeInterfaces(live?.discovery),
    ports:
      live?.usb.problem === null
        ? live.usb.ports.map(({ path, chip, memberId, job }) => ({ path, chip, board: memberId, job }))
        : null,
    database,
    holds,
    boards: live?.boards.map(describeBoard) ?? null,
    engineFaults: await readEngineFaults(dataFolder),
    ...history,
  };
}

function describeInterfaces(discovery: DiscoverySettings | undefined): Facts[] {
  return listInterfaces(networkInterfaces()).map(({ name, address, cidr, loopback, isLocalNetwork }) => {
    const used = discovery?.interfaces.find((one) => one.address === address);
    return {
      name,
      kind: loopback ? 'loopback' : isLocalNetwork ? 'local' : 'vpn-or-public',
      prefix: Number(cidr.split('/')[1]),
      searched: used?.enabled ?? null,
      failing: used ? used.problem !== null : null,
    };
  });
}

function describeBoard(board: Board): Facts {
  return {
    id: board.id,
    kind: board.kind,
    status: board.status,
    problem: board.problem?.code ?? null,
    notices: board.notices.map(({ code }) => code),
    adopted: board.adopted,
    virtual: board.virtual,
    version: version(board.version),
    image: imageHash(board.imageSha256),
    hasAddress: board.address !== null,
    hasPort: board.port !== null,
    onUsb: board.onUsb,
    lastSeen: time(board.lastSeen),
    bootedAt: time(board.bootedAt),
    capabilities: board.capabilities,
    update: board.update?.phase ?? null,
  };
}
