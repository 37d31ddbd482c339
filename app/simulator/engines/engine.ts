import type { Firmware, Host, HostEventHandler } from '../../../firmware/core/host.ts';

/** What a board gives its script of the PSRAM. */
export const SCRIPT_HEAP_BYTES = 4 * 1024 * 1024;

export interface ScriptHeap {
  free: number;
  /** All that was ever touched counts as used, so fragmentation lowers it. */
  lowest: number;
  largest: number;
}

/**
 * Told of each promise that is rejected, and still has no handler when the promise jobs have run.
 * Only light boards tell: the WebAssembly build of QuickJS has no binding for its rejection tracker.
 */
export type OnRejection = (reason: unknown) => void;

/** Runs a bundle for one boot. Whatever `start` or the handler throws is a crash. */
export interface Engine {
  start(host: Host, entry: keyof Firmware, onRejection: OnRejection): HostEventHandler;
  heap(): ScriptHeap;
}

/** The script did not return, and was stopped. */
export class RunawayError extends Error {}
