import { FleetError, toErrorData } from '../../api/errors.ts';
import type { FlashAction, FlashResults, FlashSource, PortFailure } from '../../api/flashing.ts';
import type { Params } from '../../api/methods.ts';
import type { Feature, Services } from '../feature.ts';
import type { SecretStore } from '../secrets/secret-store.ts';
import { cleanValues } from '../setup/values.ts';
import { Library } from '../updates/library.ts';
import { backToStock } from './back-to-stock.ts';
import { Backups } from './backups.ts';
import { readBuildSettings, secretsAmong } from './build-settings.ts';
import { allowChats } from './chats.ts';
import { flash } from './flash.ts';
import { assembleImage, type FlashImage } from './image.ts';
import { inLoader, type Job } from './job.ts';
import { Meter } from './meter.ts';
import { migrate } from './migrate.ts';
import { restore } from './restore.ts';
import { backUp, findUnfinished, midRewrite } from './secure.ts';

const DOING: Record<FlashAction, string> = {
  flash: 'being flashed',
  backup: 'being backed up',
  restore: 'being restored',
  migrate: 'being moved to managed firmware',
};

/** With `onlyBlank`, a board that holds firmware fails as `not-blank`. */
export type WriteFlash = (
  params: Params<'flash.write'>,
  onlyBlank?: boolean,
) => Promise<FlashResults['flash.write']>;

export function startFlashing(
  services: Services,
  secrets: SecretStore,
): Feature<keyof FlashResults> & { write: WriteFlash; whenIdle(): Promise<void> } {
  const { dataFolder, ports, usb, fleet, clients } = services;
  const backups = new Backups(dataFolder, secrets);
  const running = new Set<Promise<unknown>>();

  async function run<Report>(
    action: FlashAction,
    port: string,
    work: (job: Job) => Promise<Report>,
  ): Promise<Report & { port: string; notes: string[] }> {
    const meter = new Meter({ port, action }, (progress) => clients.tell('flash.progress', progress));
    const notes = new Set<string>();
    const job = ports.lend(port, DOING[action], (loan) =>
      work({ services, backups, action, loan, meter, notes }),
    );
    running.add(job);
    return { port, ...(await job.finally(() => running.delete(job))), notes: [...notes] };
  }

  async function fromLibrary(sha256: string): Promise<{ name: string; data: string }[]> {
    const { app, bootloader, partitionTable } = await new Library(services).loadBuild(sha256);
    return [app, bootloader, partitionTable].map(({ data }) => ({ name: "The library's build", data }));
  }

  async function load(source: FlashSource): Promise<FlashImage> {
    const files = 'files' in source ? source.files : await fromLibrary(source.sha256);
    return assembleImage(files.map(({ name, data }) => ({ name, bytes: Buffer.from(data, 'base64') })));
  }

  const write: WriteFlash = async ({ ports: paths, source, erase = false }, onlyBlank = false) => {
    if (new Set(paths).size < paths.length) throw new FleetError('usage', 'A port is given twice.');
    const image = await load(source);
    return Promise.all(
      paths.map((port) =>
        run('flash', port, (job) => flash(job, image, { erase, onlyBlank })).catch(
          (error: unknown): PortFailure => ({
            port,
            result: 'failed',
            error: toErrorData(error),
          }),
        ),
      ),
    );
  };

  return {
    write,
    async whenIdle() {
      while (running.size > 0) await Promise.allSettled(running);
    },
    handlers: {
      'flash.write': (params) => write(params),
      'flash.backup': ({ port, firmware = false }) =>
        run('backup', port, (job) =>
          inLoader(job, async (session) => {
            if (await findUnfinished(session)) throw midRewrite();
            const { id, boardId, files, settings, problems } = (await backUp(session, firmware)).backup;
            return {
              id: boardId,
              result: problems.length > 0 ? 'damaged' : 'good',
              backupId: id,
              files,
              settings,
            } as const;
          }),
        ),
      'flash.backups': ({ boardId }) => backups.list(boardId),
      'flash.restore': ({ port, boardId, from }) =>
        run('restore', port, (job) => restore(job, boardId, from)),
      'flash.backToStock': ({ port, boardId }) => run('flash', port, (job) => backToStock(job, boardId)),
      'flash.buildSecrets': async ({ port }) => {
        const compiled = await readBuildSettings(usb, port);
        return Array.isArray(compiled) ? secretsAmong(compiled) : [];
      },
      'flash.migrate': async ({ port, source, settings }) => {
        const [typed, image] = [cleanValues(settings), await load(source)];
        return run('migrate', port, (job) => migrate(job, image, typed));
      },
      'flash.allowChats': async ({ boardId, chats }) => {
        await allowChats(fleet.get(boardId), chats);
        return null;
      },
    },
  };
}
