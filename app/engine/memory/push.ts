import { FleetError, toErrorData } from '../../api/errors.ts';
import { sha256Of } from '../sha256.ts';
import type { PendingEdit } from './edit-queries.ts';
import { mergeFile } from './merge.ts';
import type { Exchange } from './pull.ts';
import { upload } from './transfer.ts';

const REFUSALS = ['invalid', 'storage-full', 'unsupported'];

/** Sends the edits to a board that has just been pulled. False if it has changed since, and must be pulled again. */
export async function push(exchange: Exchange, retryRefused: boolean): Promise<boolean> {
  const { store, boardId, onStored } = exchange;
  const edits = (await store.edits.list(boardId))
    .filter(({ state }) => state === 'queued' || (state === 'refused' && retryRefused))
    // Removals make room.
    .sort((a, b) => Number(a.sha256 !== null) - Number(b.sha256 !== null));
  let isLevel = true;
  for (const edit of edits) {
    try {
      await deliver(exchange, edit);
    } catch (error) {
      if (!(error instanceof FleetError)) throw error;
      if (error.code === 'conflict') isLevel = false;
      else if (REFUSALS.includes(error.code)) await store.edits.hold(boardId, edit, toErrorData(error));
      else throw error;
    }
    onStored([edit.path]);
  }
  return isLevel;
}

async function deliver({ store, boardId, link }: Exchange, edit: PendingEdit): Promise<void> {
  const { path, baseSha256 } = edit;
  const content = async (sha256: string | null): Promise<Uint8Array | null> =>
    (sha256 === null ? null : await store.files.content(boardId, sha256)) ?? null;
  const head = (await store.files.head(boardId, path))?.sha256 ?? null;
  let data = await content(edit.sha256);

  if (head !== baseSha256 && head !== edit.sha256) {
    if (edit.sha256 === baseSha256) return store.edits.drop(boardId, edit);
    const [base, theirs] = await Promise.all([content(baseSha256), content(head)]);
    data = data && base && theirs && mergeFile(path, { base, mine: data, theirs });
    if (!data) return store.edits.hold(boardId, edit, { code: 'conflict', message: whyConflict(edit, head) });
    if (sha256Of(data) === head) return store.edits.drop(boardId, edit);
    // Stored first, so that it is known again if the board's answer is lost.
    const version = await store.edits.rebase(boardId, edit, { path, data, baseSha256: head });
    if (version === null) return;
    edit.version = version;
  }
  if (data && sha256Of(data) !== head) await upload(link, path, data, head);
  if (!data && head) await link.call('files.remove', { path, baseSha256: head });
  await store.files.record(boardId, [{ path, data }], edit.author, Date.now());
}

function whyConflict({ sha256, baseSha256 }: PendingEdit, head: string | null): string {
  if (head === null) return 'It was edited here, and removed on the board.';
  if (sha256 === null) return 'It was removed here, and changed on the board.';
  return baseSha256 === null
    ? 'It was created both here and on the board.'
    : 'The same part was changed both here and on the board.';
}
