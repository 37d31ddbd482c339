import { refDebounced, useThrottleFn } from '@vueuse/core';
import { type Ref, shallowRef, watch } from 'vue';
import type { LogEntry, LogLevel } from '../../api/records.ts';
import { call, generation, useBoardEvent } from '../connection/engine.ts';
import { type Action, useAction } from '../connection/use-action.ts';
import { type Query, useQuery } from '../connection/use-query.ts';

const PAGE_LINES = 2000;
/** Older lines leave the window, and can be loaded again. */
const KEPT_LINES = 20_000;
const REFRESH_MS = 100;

interface Lines {
  /** What they were loaded for; a change of it starts the list anew. */
  source: string;
  entries: LogEntry[];
  hasEarlier: boolean;
}

interface Log extends Query<Lines> {
  level: Ref<LogLevel>;
  search: Ref<string>;
  loadEarlier: Action<[]>;
}

export function useLog(boardId: string, isFollowing: () => boolean): Log {
  const level = shallowRef<LogLevel>('D');
  const search = shallowRef('');
  const settledSearch = refDebounced(search, 150);
  const source = (): string => JSON.stringify([generation.value, level.value, settledSearch.value.trim()]);

  function page(bounds: { afterId?: number; beforeId?: number }): Promise<LogEntry[]> {
    const filter = { level: level.value, search: settledSearch.value.trim() || undefined };
    return call('logs.query', { boardIds: [boardId], limit: PAGE_LINES, ...filter, ...bounds });
  }

  const shown = (): Lines | null => (query.data.value?.source === source() ? query.data.value : null);

  // New lines are asked for, not taken from the event, so that the engine alone decides what matches.
  async function loadNewer(last: Lines | null): Promise<Lines> {
    const asked = source();
    const added = await page({ afterId: last?.source === asked ? last.entries.at(-1)?.id : undefined });
    const before = shown();
    // A full page may not reach back to the lines that are shown.
    if (!before || added.length === PAGE_LINES) {
      return { source: asked, entries: added, hasEarlier: added.length === PAGE_LINES };
    }
    if (added.length === 0) return before;
    const all = [...before.entries, ...added];
    const entries = isFollowing() ? all.slice(-KEPT_LINES) : all;
    return { source: asked, entries, hasEarlier: before.hasEarlier || entries.length < all.length };
  }

  const query: Query<Lines> = useQuery(loadNewer, source);

  const refresh = useThrottleFn(query.reload, REFRESH_MS, true);
  useBoardEvent('logs.added', boardId, () => {
    if (isFollowing()) void refresh();
  });

  watch(isFollowing, (following) => {
    if (following) query.reload();
  });

  const loadEarlier = useAction(async () => {
    const first = shown()?.entries[0];
    const earlier = await page({ beforeId: first?.id });
    const lines = shown();
    if (!lines || lines.entries[0] !== first) return;
    query.data.value = {
      ...lines,
      entries: [...earlier, ...lines.entries],
      hasEarlier: earlier.length === PAGE_LINES,
    };
  });

  return { ...query, level, search, loadEarlier };
}
