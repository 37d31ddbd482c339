import type { HeapSample } from '../../../firmware/protocol/records.ts';
import type { AlertFigures, HeapRegion } from '../../api/telemetry-records.ts';
import { HeapTrend } from './heap-trend.ts';

/** Below these, a TLS handshake or a turn starts to fail. */
const LOW_BYTES: Record<HeapRegion, number> = { internal: 24 * 1024, psram: 256 * 1024 };
/** An alert ends only well clear of its limit, so that a figure that hovers there raises one. */
export const CLEAR_MARGIN = 1.25;
const REGIONS: HeapRegion[] = ['internal', 'psram'];

/** The trouble's figures; null if there is none; undefined if that cannot be told now. */
export type Verdict = AlertFigures | null | undefined;

/** What one boot's heap samples say. */
export class BoardHealth {
  readonly bootId: string;
  readonly #trends = { internal: new HeapTrend(), psram: new HeapTrend() };

  constructor(bootId: string) {
    this.bootId = bootId;
  }

  add({ uptimeMs, internalFree, psramFree }: HeapSample): void {
    this.#trends.internal.add(uptimeMs, internalFree);
    this.#trends.psram.add(uptimeMs, psramFree);
  }

  lowHeap(isAlerted: boolean): Verdict {
    for (const region of REGIONS) {
      const freeBytes = this.#trends[region].recentPeak;
      if (freeBytes === undefined) return undefined;
      // A board without PSRAM has none free.
      const isLow = freeBytes > 0 && freeBytes < LOW_BYTES[region] * (isAlerted ? CLEAR_MARGIN : 1);
      if (isLow) return { region, freeBytes };
    }
    return null;
  }

  /** Of the region that will be empty first. */
  leak(now: number): Verdict {
    if (this.#trends.internal.leak === undefined) return undefined;
    const leaks = REGIONS.flatMap((region) => {
      const { leak } = this.#trends[region];
      return leak
        ? [{ region, ...leak, emptyAt: now + Math.round((leak.freeBytes / leak.bytesPerMinute) * 60_000) }]
        : [];
    });
    return leaks.sort((a, b) => a.emptyAt - b.emptyAt)[0] ?? null;
  }
}
