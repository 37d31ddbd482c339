import { type ShallowRef, shallowRef, watch } from 'vue';
import { type ErrorData, toErrorData } from '../../api/errors.ts';
import { connection, generation } from './engine.ts';

export interface Query<T> {
  /** Null until first loaded. It keeps its last value while reloading, and after a failure. */
  data: ShallowRef<T | null>;
  error: ShallowRef<ErrorData | null>;
  reload: () => void;
}

/**
 * Loads from the engine now, after each reconnection, and whenever `input` changes; not while `input` is null
 * or false. One load runs at a time, so a burst of reloads costs two calls and answers cannot cross.
 */
export function useQuery<T>(
  load: (last: T | null) => Promise<T>,
  input: () => unknown = () => true,
): Query<T> {
  const data: ShallowRef<T | null> = shallowRef(null);
  const error = shallowRef<ErrorData | null>(null);
  let current = { running: false, wanted: false };

  async function run(): Promise<void> {
    const mine = current;
    mine.wanted = true;
    if (mine.running) return;
    mine.running = true;
    while (mine.wanted && mine === current && isEnabled()) {
      mine.wanted = false;
      const outcome = await load(data.value).then((value) => ({ value }), toErrorData);
      if (mine !== current) break;
      if ('value' in outcome) data.value = outcome.value;
      // The shell reports a lost connection, once for all.
      error.value = 'value' in outcome || connection.value !== 'open' ? null : outcome;
    }
    mine.running = false;
  }

  function isEnabled(): boolean {
    return connection.value === 'open' && input() !== null && input() !== false;
  }

  watch(
    [generation, input],
    (_now, _before, onCleanup) => {
      // Disowns a load for the old input, which may never be answered if its engine has gone.
      onCleanup(() => (current = { running: false, wanted: false }));
      error.value = null;
      void run();
    },
    { immediate: true },
  );

  return { data, error, reload: () => void run() };
}
