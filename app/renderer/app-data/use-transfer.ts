import { onScopeDispose, type ShallowRef, shallowRef } from 'vue';
import type { DataProgress } from '../../api/app-data.ts';
import { call, useEvent } from '../connection/engine.ts';

/** How far a backup or a restore has come. Closing its dialog gives it up. */
export function useTransfer(): {
  progress: ShallowRef<DataProgress | null>;
  report: (progress: DataProgress) => void;
} {
  const progress = shallowRef<DataProgress | null>(null);
  const closed = new AbortController();
  useEvent('data.progress', (reported) => (progress.value = reported));
  onScopeDispose(() => {
    closed.abort();
    call('data.cancel', {}).catch(() => undefined);
  });
  return {
    progress,
    report(reported) {
      closed.signal.throwIfAborted();
      progress.value = reported;
    },
  };
}
