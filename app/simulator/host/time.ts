import type { Host } from '../../../firmware/core/host.ts';
import type { Hardware } from '../hardware/hardware.ts';
import type { ScriptLoop } from './script-loop.ts';

export function createClock({ time, options }: Hardware, hasNetwork: () => boolean): Host['clock'] {
  /** How far the board's clock is from the true time, or null while it has none. */
  let error: number | null = null;
  return {
    now() {
      if (options.clock !== 'unset' && hasNetwork()) error ??= 0;
      return error === null ? 0 : time.epochMs() + error;
    },
    set(epochMs) {
      error = Math.floor(epochMs) - time.epochMs();
    },
  };
}

export function createTimer(loop: ScriptLoop): Host['timer'] {
  let cancel: (() => void) | undefined;
  return {
    wakeAfter(ms) {
      cancel?.();
      const mine = loop.after(ms, () => loop.post({ type: 'timer' }, undefined, () => cancel === mine));
      cancel = mine;
    },
  };
}
