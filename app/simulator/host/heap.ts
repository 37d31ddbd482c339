import type { HeapFigures } from '../../../firmware/protocol/records.ts';
import type { Engine } from '../engines/engine.ts';

// The script takes no internal RAM, and there is no SDK here to measure: these two figures are nominal.
const INTERNAL_IDLE_BYTES = 128 * 1024;
const INTERNAL_BYTES_PER_CONNECTION = 3 * 1024;

export function createHeapGauge(engine: Engine, connectionCount: () => number): () => HeapFigures {
  let internalLowest = INTERNAL_IDLE_BYTES;
  return () => {
    const internalFree = Math.max(0, INTERNAL_IDLE_BYTES - connectionCount() * INTERNAL_BYTES_PER_CONNECTION);
    internalLowest = Math.min(internalLowest, internalFree);
    const { free, lowest, largest } = engine.heap();
    return {
      internalFree,
      internalLowest,
      internalLargest: internalFree,
      psramFree: free,
      psramLowest: lowest,
      psramLargest: largest,
    };
  };
}
