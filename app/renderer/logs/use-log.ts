import { refDebounced, useThrottleFn } from '@vueuse/core';
import { computed, reactive, type Ref, shallowRef, toRef, watch } from 'vue';
import type { Params } from '../../api/methods.ts';
import type { LogEntry, LogLevel } from '../../api/telemetry-records.ts';
import { call, generation, useBoardEvent, useEvent } from '../connection/engine.ts';
import { type Action, useAction } from '../connection/use-action.ts';
import { type Query, useQuery } from '../connection/use-query.ts';
import { useLogFocus } from './log-focus.ts';

const PAGE_LINES = 500;
/** Older lines leave the window, and can be loaded again. */
const KEPT_LINES = 5000;
const REFRESH_MS = 250;
/** Longer than the gap between keys, so that redrawing the list does not hold up typing. */
const TYPING_PAUSE_MS = 180;

interface LogFilter {
  search: string;
  level: LogLevel;
  tag: string | null;
  boardId: string | null;
  /** The lines around this time are shown, in place of the newest. */
  at: number | null;
}

interface Lines {
  /** What they were loaded for; a change of it starts the list anew. */
  source: string;
  entries: LogEntry[];
  hasEarlier: boolean;
  /** No line up to this one has to be looked at again. */
  searchedId: number;
  /** The line nearest to the filter's time. */
  focusId?: number;
}

interface Log extends Query<Lines> {
  filter: LogFilter;
  following: Ref<boolean>;
  loadMore: Action<[direction: 'earlier' | 'later']>;
}

/** The log of one board, or of the fleet. */
export function useLog(boardId: string | null): Log {
  const filter = reactive<LogFilter>({
    search: '',
    level: 'D',
    tag: null,
    boardId,
    at: useLogFocus().take(),
  });
  const following = shallowRef(filter.at === null);
  const search = refDebounced(toRef(filter, 'search'), TYPING_PAUSE_MS);
  const conditions = computed(() => ({
    boardIds: filter.boardId ? [filter.boardId] : undefined,
    search: search.value.trim() || undefined,
    level: filter.level,
    tag: filter.tag ?? undefined,
  }));
  const source = computed(() => JSON.stringify([generation.value, conditions.value, filter.at]));
  const shown = (): Lines | null => (query.data.value?.source === source.value ? query.data.value : null);

  const page = (bounds: Partial<Params<'logs.query'>>): Promise<LogEntry[]> =>
    call('logs.query', { limit: PAGE_LINES, ...conditions.value, ...bounds });

  // New lines are asked for, not taken from the event, so that the engine alone decides what matches.
  async function loadNewer(): Promise<Lines> {
    const asked = source.value;
    const [newest] = await call('logs.query', { limit: 1 });
    const added = await page({ afterId: shown()?.searchedId });
    const searchedId = Math.max(newest?.id ?? 0, added.at(-1)?.id ?? 0);
    const before = shown();
    // A full page may not reach back to the lines that are shown.
    if (!before || added.length === PAGE_LINES) {
      return { source: asked, entries: added, hasEarlier: added.length === PAGE_LINES, searchedId };
    }
    if (added.length === 0) return { ...before, searchedId };
    const all = [...before.entries, ...added];
    const entries = following.value ? all.slice(-KEPT_LINES) : all;
    return {
      source: asked,
      entries,
      hasEarlier: before.hasEarlier || entries.length < all.length,
      searchedId,
    };
  }

  async function loadAround(at: number): Promise<Lines> {
    const asked = source.value;
    const earlier = await page({ to: at });
    const later = await page({ afterId: earlier.at(-1)?.id, first: true });
    const entries = [...earlier, ...later];
    const [focus] = [...earlier.slice(-1), ...later.slice(0, 1)].sort(
      (a, b) => Math.abs(a.at - at) - Math.abs(b.at - at),
    );
    const hasEarlier = earlier.length === PAGE_LINES;
    return { source: asked, entries, hasEarlier, searchedId: entries.at(-1)?.id ?? 0, focusId: focus?.id };
  }

  const query: Query<Lines> = useQuery(
    () => (filter.at === null ? loadNewer() : loadAround(filter.at)),
    () => source.value,
  );

  const refresh = useThrottleFn(query.reload, REFRESH_MS, true);
  const onLines = (): void => {
    if (following.value) void refresh();
  };
  if (boardId) useBoardEvent('logs.added', boardId, onLines);
  else useEvent('logs.grown', onLines);

  watch(source, () => (following.value = filter.at === null));
  watch(following, (isFollowing) => {
    if (!isFollowing) return;
    if (filter.at === null) query.reload();
    filter.at = null;
  });

  const loadMore = useAction(async (direction: 'earlier' | 'later') => {
    following.value = false;
    const lines = shown();
    if (!lines) return;
    const isEarlier = direction === 'earlier';
    const more = await page(
      isEarlier ? { beforeId: lines.entries[0]?.id } : { afterId: lines.searchedId, first: true },
    );
    if (shown()?.entries !== lines.entries) return;
    query.data.value = isEarlier
      ? { ...lines, entries: [...more, ...lines.entries], hasEarlier: more.length === PAGE_LINES }
      : { ...lines, entries: [...lines.entries, ...more], searchedId: more.at(-1)?.id ?? lines.searchedId };
  });

  return { ...query, filter, following, loadMore };
}
