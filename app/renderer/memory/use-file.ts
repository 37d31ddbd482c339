import { computed, type ComputedRef, type WritableComputedRef } from 'vue';
import type { Edit, StoredFile } from '../../api/memory-records.ts';
import { call } from '../connection/engine.ts';
import { type Action, useAction } from '../connection/use-action.ts';
import { type Query, useQuery } from '../connection/use-query.ts';
import { useDrafts } from './draft-store.ts';
import { encodeText, readText } from './read-text.ts';
import { fromEditable, toEditable } from './text-file.ts';

export interface FileState {
  boardId: string;
  path: string;
  file: StoredFile | undefined;
  edit: Edit | undefined;
}

interface Shown {
  /** What a save is based on: the text that is shown or, in a conflict, the board's version beside it. */
  baseSha256: string | null;
  /** Null if the file is binary. */
  exact: string | null;
  /** The board's text, in a conflict. */
  theirs: string | undefined;
}

interface OpenFile extends Query<Shown> {
  text: WritableComputedRef<string>;
  isEdited: ComputedRef<boolean>;
  /** The file is no longer the one that the draft began from. */
  isOvertaken: ComputedRef<boolean>;
  save: Action<[]>;
  discard: () => void;
}

/** A file as it will be once its queued edit has arrived, with any unsaved draft over that. */
export function useFile(state: FileState): OpenFile {
  const { boardId, path } = state;
  const drafts = useDrafts();
  const query = useQuery(read, () => [state.file?.sha256, state.edit?.sha256, state.edit?.state].join());
  const draft = computed(() => drafts.find(boardId, path));
  const storedText = computed(() => toEditable(query.data.value?.exact ?? ''));

  async function read(): Promise<Shown> {
    const { file, edit } = state;
    const onBoard = file?.sha256 ?? null;
    const latest = edit ? edit.sha256 : onBoard;
    const exact = await readText(boardId, path, latest);
    if (edit?.state !== 'conflict') return { baseSha256: latest, exact, theirs: undefined };
    return { baseSha256: onBoard, exact, theirs: toEditable((await readText(boardId, path, onBoard)) ?? '') };
  }

  function discard(): void {
    drafts.discard(boardId, path);
    save.error = null;
  }

  function type(text: string): void {
    const { baseSha256 = null } = draft.value ?? query.data.value ?? {};
    // During a write the stored text is about to change, so going back to it is an edit too.
    if (text === storedText.value && (state.file ?? state.edit) && !save.busy) discard();
    else drafts.keep({ boardId, path, text, baseSha256 });
  }

  const save = useAction(async () => {
    if (!draft.value) return;
    const { text, baseSha256 } = draft.value;
    // A base that has been erased leaves the draft to stand as a new file.
    const original = await readText(boardId, path, baseSha256).catch(() => '');
    const exact = fromEditable(text, original ?? '');
    const { sha256, state: outcome } = await call('files.write', {
      boardId,
      path,
      data: encodeText(exact),
      baseSha256,
    });
    if (outcome === 'written') query.data.value = { baseSha256: sha256, exact, theirs: undefined };
    query.reload();
    // Whatever was typed meanwhile is still a draft, now of the saved version.
    const latest = drafts.find(boardId, path);
    if (latest && latest.text !== text) drafts.keep({ ...latest, baseSha256: sha256 });
    else discard();
  });

  return {
    ...query,
    text: computed({ get: () => draft.value?.text ?? storedText.value, set: type }),
    isEdited: computed(() => !!draft.value),
    isOvertaken: computed(
      () =>
        !save.busy &&
        !!draft.value &&
        !!query.data.value &&
        draft.value.baseSha256 !== query.data.value.baseSha256,
    ),
    save,
    discard,
  };
}
