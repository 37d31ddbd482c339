import { shallowReactive } from 'vue';
import { type ErrorData, toErrorData } from '../../api/errors.ts';

export interface Action<Args extends unknown[]> {
  busy: boolean;
  error: ErrorData | null;
  /** Never rejects: a failure lands in `error`. Does nothing while busy. */
  run: (...args: Args) => Promise<void>;
}

/** Something that the user asks for, with what its button and its error line need. */
export function useAction<Args extends unknown[]>(
  perform: (...args: Args) => Promise<unknown>,
): Action<Args> {
  const action: Action<Args> = shallowReactive({
    busy: false,
    error: null,
    async run(...args: Args): Promise<void> {
      if (action.busy) return;
      action.busy = true;
      action.error = null;
      try {
        await perform(...args);
      } catch (error) {
        action.error = toErrorData(error);
      } finally {
        action.busy = false;
      }
    },
  });
  return action;
}
