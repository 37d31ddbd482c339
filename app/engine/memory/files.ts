import { FleetError, toErrorData } from '../../api/errors.ts';
import type { Handlers, Services } from '../feature.ts';
import { sha256Of } from '../sha256.ts';
import { type Editor, latestHashes, relativeToMount } from './editor.ts';
import type { Syncer } from './syncer.ts';

type Verb =
  | 'sync'
  | 'catchUp'
  | 'edited'
  | 'list'
  | 'read'
  | 'write'
  | 'remove'
  | 'resolve'
  | 'history'
  | 'restore'
  | 'send';

export function fileHandlers(
  { store, fleet, clients }: Services,
  syncer: Syncer,
  editor: Editor,
): Handlers<`files.${Verb}`> {
  const missing = (boardId: string, what: string): FleetError =>
    new FleetError('not-found', `${fleet.get(boardId).record.name} has no ${what}.`);
  const missingFile = async (boardId: string, path: string): Promise<FleetError> => {
    const nameOf = (some: string): string => some.replace(/^.*[/\\]/, '').toLowerCase();
    const { files } = await store.files.list(boardId);
    const near = files.find((file) => file.path !== path && nameOf(file.path) === nameOf(path));
    return missing(boardId, `file ${path}${near ? `, but it has ${near.path}` : ''}`);
  };
  const content = async (boardId: string, path: string, sha256: string): Promise<Uint8Array> => {
    const data = await store.files.content(boardId, sha256);
    if (!data) throw missing(boardId, `such version of ${path}`);
    return data;
  };

  return {
    'files.sync': async ({ boardId }) => {
      const tally = await syncer.sync(fleet.get(boardId), true);
      return { files: (await store.files.list(boardId)).files.length, ...tally };
    },
    'files.catchUp': async ({ boardIds }) => {
      const failures = boardIds
        .map((boardId) => fleet.get(boardId))
        .filter(({ liveLink }) => liveLink?.capabilities.includes('files'))
        .map((member) =>
          syncer.sync(member, false).then(
            () => [],
            (error: unknown) => [{ boardId: member.id, problem: toErrorData(error).message }],
          ),
        );
      return (await Promise.all(failures)).flat();
    },
    'files.edited': () => store.edits.boards(),
    'files.list': ({ boardId }) => store.files.list(fleet.get(boardId).id),
    'files.read': async ({ boardId, path: typed, sha256: wanted }) => {
      const path = relativeToMount(typed);
      const sha256 = wanted ?? (await store.files.head(boardId, path))?.sha256;
      if (!sha256) throw await missingFile(boardId, path);
      const data = await content(boardId, path, sha256);
      return { path, size: data.length, sha256, data: Buffer.from(data).toString('base64') };
    },
    'files.write': async ({ boardId, path, data: encoded, baseSha256 }) => {
      const data = Buffer.from(encoded, 'base64');
      const change = { path: relativeToMount(path), data };
      const outcome = await editor.change(await editor.open(boardId), change, 'app', baseSha256);
      return { ...outcome, size: data.length, sha256: sha256Of(data) };
    },
    'files.remove': async ({ boardId, path: typed }) => {
      const member = await editor.open(boardId);
      const path = relativeToMount(typed);
      if (!latestHashes(await store.files.list(boardId)).get(path)) throw await missingFile(boardId, path);
      return editor.change(member, { path, data: null }, 'app');
    },
    'files.resolve': async ({ boardId, path: typed, keep }) => {
      const path = relativeToMount(typed);
      const edit = (await store.edits.list(boardId)).find((each) => each.path === path);
      if (!edit) throw missing(boardId, `edit of ${path} waiting`);
      if (keep === 'mine') {
        // Over the version that the user was shown, and no later one.
        const shown = (await store.files.head(boardId, path))?.sha256 ?? null;
        const data = edit.sha256 === null ? null : await content(boardId, path, edit.sha256);
        return editor.change(fleet.get(boardId), { path, data }, edit.author, shown);
      }
      await store.edits.drop(boardId, edit);
      clients.tell('files.changed', { boardId, paths: [path] });
      return { path, state: 'written', problem: null };
    },
    'files.history': async ({ boardId, path }) => {
      const versions = await store.history.versions(boardId, relativeToMount(path));
      return versions.length > 0 ? versions : Promise.reject(missing(boardId, `file ${path}, and never had`));
    },
    'files.restore': async ({ boardId, path: typed, version, dryRun }) => {
      const path = relativeToMount(typed);
      const found = (await store.history.versions(boardId, path)).find((each) => each.version === version);
      if (!found) throw missing(boardId, `version ${version} of ${path}`);
      const data = found.sha256 === null ? null : await content(boardId, path, found.sha256);
      return editor.apply(await editor.open(boardId), [{ path, data }], { author: 'restore', dryRun });
    },
    'files.send': ({ boardIds, path, data, dryRun }) => {
      const file = { path: relativeToMount(path), data: Buffer.from(data, 'base64') };
      return editor.applyToEach(boardIds, () => [file], { author: 'app', dryRun });
    },
  };
}
