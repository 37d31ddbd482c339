import { onScopeDispose } from 'vue';
import type { Params } from '../../api/methods.ts';
import { call } from './engine.ts';
import { useQuery, type Query } from './use-query.ts';

/** Asks for these boards' events for as long as the calling component lives. */
export function useWatch(wanted: () => Params<'app.watch'>): Query<null> {
  // This fails only when the connection has gone, and the watch with it.
  onScopeDispose(() => void call('app.watch', { boardIds: [] }).catch(() => undefined));
  return useQuery(
    () => call('app.watch', wanted()),
    () => JSON.stringify(wanted()),
  );
}
