import { computed, type ComputedRef, shallowRef, type WritableComputedRef } from 'vue';
import { FleetError } from '../../api/errors.ts';
import type { StoredFile } from '../../api/memory-records.ts';
import { call } from '../connection/engine.ts';
import { type Action, useAction } from '../connection/use-action.ts';
import { type Query, useQuery } from '../connection/use-query.ts';
import { useDrafts } from './draft-store.ts';
import { decodeText, fromEditable, toEditable } from './text-file.ts';

interface Version {
  /** Null if the board has no such file. */
  sha256: string | null;
  /** Null if the file is binary. */
  exact: string | null;
}

interface OpenFile extends Query<Version> {
  storedText: ComputedRef<string>;
  text: WritableComputedRef<string>;
  isEdited: ComputedRef<boolean>;
  /** The board's file is no longer the one that the draft began from. */
  isConflicted: ComputedRef<boolean>;
  /** Writes the draft over the version that is on the screen, which after a conflict is the board's newer one. */
  save: Action<[]>;
  discard: () => void;
}

export function useFile(boardId: string, path: string, listed: () => StoredFile | undefined): OpenFile {
  const drafts = useDrafts();
  const query = useQuery(read, () => listed()?.sha256 ?? 'absent');
  const draft = computed(() => drafts.find(boardId, path));
  const storedText = computed(() => toEditable(query.data.value?.exact ?? ''));
  const isWriting = shallowRef(false);
  const isConflicted = computed(
    () =>
      !isWriting.value &&
      !!draft.value &&
      !!query.data.value &&
      draft.value.baseSha256 !== query.data.value.sha256,
  );

  async function read(): Promise<Version> {
    if (!listed()) return { sha256: null, exact: '' };
    const { sha256, data } = await call('files.read', { boardId, path });
    return { sha256, exact: decodeText(Uint8Array.fromBase64(data)) };
  }

  function discard(): void {
    drafts.discard(boardId, path);
    save.error = null;
  }

  function edit(text: string): void {
    const baseSha256 = draft.value ? draft.value.baseSha256 : (query.data.value?.sha256 ?? null);
    // During a write the stored text is about to change, so going back to it is an edit too.
    if (text === storedText.value && listed() && !isWriting.value) discard();
    else drafts.keep({ boardId, path, text, baseSha256 });
  }

  async function write(text: string, base: Version): Promise<void> {
    const exact = fromEditable(text, base.exact ?? '');
    const data = new TextEncoder().encode(exact).toBase64();
    const { sha256 } = await call('files.write', { boardId, path, data, baseSha256: base.sha256 });
    query.data.value = { sha256, exact };
    // Whatever was typed meanwhile is still a draft, now of the saved version.
    const latest = drafts.find(boardId, path);
    if (latest && latest.text !== text) drafts.keep({ ...latest, baseSha256: sha256 });
    else discard();
  }

  const save = useAction(async () => {
    if (!draft.value || !query.data.value) return;
    isWriting.value = true;
    try {
      await write(draft.value.text, query.data.value);
    } catch (error) {
      // Fetches the board's version, to show it beside the draft.
      if (error instanceof FleetError && error.code === 'conflict') await call('files.sync', { boardId });
      throw error;
    } finally {
      isWriting.value = false;
    }
  });

  const text = computed({ get: () => draft.value?.text ?? storedText.value, set: edit });
  return { ...query, storedText, text, isEdited: computed(() => !!draft.value), isConflicted, save, discard };
}
