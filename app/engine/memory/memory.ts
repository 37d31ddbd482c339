import PQueue from 'p-queue';
import { pathProblem } from '../../../firmware/protocol/paths.ts';
import { FleetError } from '../../api/errors.ts';
import type { StoredFile, SyncReport } from '../../api/records.ts';
import { inBackground } from '../background.ts';
import type { Feature, Services } from '../feature.ts';
import type { Member } from '../fleet/member.ts';
import { syncFiles } from './sync.ts';
import { upload } from './transfer.ts';

/** Boards that sync unasked at one time; more would crowd chat off the air. */
const BACKGROUND_SYNCS = 8;

/** Keeps a copy of every board's files, from the moment it links and at each change. */
export function startMemory({
  store,
  fleet,
  clients,
}: Services): Feature<`files.${'sync' | 'list' | 'read' | 'write'}`> {
  const background = new PQueue({ concurrency: BACKGROUND_SYNCS });
  const waiting = new Set<Member>();

  const sync = (member: Member): Promise<SyncReport> =>
    member.queue(() =>
      syncFiles(store.files, member.id, member.linkFor('files'), (paths) =>
        clients.tell('files.changed', { boardId: member.id, paths }),
      ),
    );

  const syncSoon = (member: Member): void => {
    if (waiting.has(member)) return;
    waiting.add(member);
    const start = async (): Promise<void> => {
      waiting.delete(member);
      await sync(member);
    };
    // A board that is busy with a long job takes no place from the others meanwhile.
    const whenFree = member.queue(() => Promise.resolve());
    inBackground(
      `Syncing ${member.id}`,
      whenFree.then(() => background.add(start)),
    );
  };

  fleet.on('link', (member, link) => {
    if (!link.capabilities.includes('files')) return;
    link.events.on('files.changed', () => syncSoon(member));
    syncSoon(member);
  });

  const read = async (member: Member, path: string): Promise<StoredFile & { data: Uint8Array }> => {
    const file = await store.files.read(member.id, path);
    if (!file) throw new FleetError('not-found', `${member.record.name} has no file ${path}.`);
    return file;
  };

  return {
    handlers: {
      'files.sync': ({ boardId }) => sync(fleet.get(boardId)),
      'files.list': ({ boardId }) => store.files.list(fleet.get(boardId).id),
      'files.read': async ({ boardId, path }) => {
        const file = await read(fleet.get(boardId), relativeToMount(path));
        return { ...file, data: Buffer.from(file.data).toString('base64') };
      },
      'files.write': async ({ boardId, path: typed, data: encoded, baseSha256 }) => {
        const member = fleet.get(boardId);
        const path = relativeToMount(typed);
        const problem = pathProblem(path);
        if (problem) throw new FleetError('invalid', problem);
        const data = Buffer.from(encoded, 'base64');
        // What is about to be replaced goes into the history first.
        await sync(member);
        return member.queue(async () => {
          await upload(member.linkFor('files'), path, data, baseSha256);
          await store.files.put(boardId, [{ path, data }], 'app');
          clients.tell('files.changed', { boardId, paths: [path] });
          const { data: _, ...file } = await read(member, path);
          return file;
        });
      },
    },
    stop: () => background.clear(),
  };
}

/** The agent and stock's docs write paths from `/spiffs`. */
function relativeToMount(path: string): string {
  return path.replace(/^(\/spiffs\/|\.?\/)/, '');
}
