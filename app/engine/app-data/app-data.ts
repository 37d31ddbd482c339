import { join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import type { AppDataResults, DataProgress } from '../../api/app-data.ts';
import { FleetError } from '../../api/errors.ts';
import type { RepairReport } from '../../api/storage.ts';
import type { Client } from '../calls/clients.ts';
import { gatherDiagnostics, type LiveState } from '../diagnostics/diagnostics.ts';
import type { Handlers } from '../feature.ts';
import { mayUseKeychain } from '../secrets/data-key.ts';
import { explainDiskFailure } from './disk-failure.ts';
import { runJob } from './jobs.ts';
import { checkNewPassphrase, normalisePassphrase } from './passphrase.ts';
import { deleteSetAside, listSetAside } from './set-aside.ts';
import { decideSwap, finishSwaps, NEW } from './swap.ts';
import { Transfers } from './transfers.ts';

export interface AppDataOptions {
  dataFolder: string;
  demo?: boolean;
  /** Ends the engine's process, so that the next one opens the restored data. `meanwhile` has the folder to itself. */
  end?: (meanwhile?: () => Promise<unknown>) => Promise<void>;
  /** What only an engine that has started can tell. */
  running?: {
    state(client: Client): Promise<LiveState>;
    whenNotFlashing(): Promise<void>;
    whenNotUpdating(): Promise<void>;
  };
}

/** Needs no open store, since a damaged database is when a restore and diagnostics are wanted most. */
export function appDataHandlers({
  dataFolder,
  demo = false,
  end,
  running,
}: AppDataOptions): Handlers<keyof AppDataResults> {
  const transfers = new Transfers(dataFolder);
  let isWorking = false;

  async function onTransfer<Result>(client: Client, work: () => Promise<Result>): Promise<Result> {
    try {
      return await work();
    } catch (error) {
      await transfers.drop(client);
      throw explainDiskFailure(error);
    }
  }

  async function alone<Result>(client: Client, work: () => Promise<Result>): Promise<Result> {
    if (isWorking) throw new FleetError('busy', 'Another backup, restore or repair is under way.');
    isWorking = true;
    return onTransfer(client, work).finally(() => (isWorking = false));
  }

  async function refuseWhileBoardsChange(): Promise<void> {
    await refuseUntil(running?.whenNotFlashing(), 'a job over USB');
    await refuseUntil(running?.whenNotUpdating(), 'an update');
  }

  return {
    'data.holdings': (_none, client) => runJob('readHoldings', dataFolder, client.left),
    'data.diagnostics': async (_none, client) =>
      gatherDiagnostics(
        dataFolder,
        await runJob('readDatabaseFacts', dataFolder, client.left),
        await running?.state(client),
      ),

    'data.setAside': () => listSetAside(dataFolder),
    'data.deleteSetAside': ({ name }, client) =>
      alone(client, () => deleteSetAside(dataFolder, name).then(() => null)),

    'data.cancel': (_none, client) => transfers.drop(client).then(() => null),

    'data.backup': (params, client) =>
      alone(client, async () => {
        const passphrase = normalisePassphrase(params.passphrase);
        checkNewPassphrase(passphrase);
        const { paths, dropped } = await transfers.begin(client);
        return runJob('makeBackup', { dataFolder, passphrase, ...paths }, dropped.signal, reportTo(client));
      }),
    'data.download': ({ offset }, client) =>
      onTransfer(client, async () => ({ data: (await transfers.read(client, offset)).toString('base64') })),

    'data.upload': ({ offset, data }, client) =>
      onTransfer(client, () => transfers.write(client, offset, Buffer.from(data, 'base64')).then(() => null)),
    'data.restore': (params, client) =>
      alone(client, async () => {
        if (demo) throw new FleetError('usage', "The demo's data is thrown away. Leave the demo first.");
        await refuseWhileBoardsChange();
        const { paths, dropped } = transfers.of(client);
        const plan = join(paths.scratch, 'plan');
        const passphrase = normalisePassphrase(params.passphrase);
        const job = {
          dataFolder,
          passphrase,
          ...paths,
          folder: join(plan, NEW),
          useKeychain: mayUseKeychain(),
        };
        const restored = await runJob('unpackBackup', job, dropped.signal, reportTo(client));
        await refuseWhileBoardsChange();
        const setAsideIn = await decideSwap('restore', dataFolder, plan, dropped.signal);
        // It is decided, so the engine has to end. The next one clears away what is left.
        await transfers.drop(client).catch(() => undefined);
        await end?.();
        return { ...restored, setAsideIn };
      }),

    'data.repair': (_none, client) =>
      alone(client, async () => {
        await refuseWhileBoardsChange();
        let repairing: Promise<RepairReport> | undefined;
        await end?.(() => (repairing = repair(dataFolder)));
        if (!repairing) throw new FleetError('busy', 'This data cannot be checked now.');
        return repairing;
      }),
  };
}

/** Once begun, it is finished even if its client leaves. */
async function repair(dataFolder: string): Promise<RepairReport> {
  // Halfway through a restore or another repair, the folder has parts of two databases.
  await finishSwaps(dataFolder);
  return runJob('repairDatabase', dataFolder, new AbortController().signal);
}

function reportTo(client: Client): (progress: DataProgress) => void {
  return (progress) => client.emit('data.progress', progress);
}

async function refuseUntil(idle: Promise<void> | undefined, what: string): Promise<void> {
  if (await Promise.race([Promise.resolve(idle).then(() => true), setImmediate(false)])) return;
  throw new FleetError('busy', `The app is in the middle of ${what}. Try again when that has ended.`);
}
