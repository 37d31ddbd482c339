import type { BoardNotifications } from '../../../firmware/protocol/methods.ts';
import type { HeapMark } from '../../api/records.ts';
import type { Cursor } from './cursor-queries.ts';
import type { HeapDelivery } from './heap-queries.ts';
import type { LogDelivery } from './log-queries.ts';

type Message = BoardNotifications['telemetry'];

/** Turns one board's numbered lines and samples into dated ones, each once, whatever links they come over. */
export class Intake {
  readonly #boardId: string;
  readonly #last = new Map<Cursor['stream'], Cursor>();

  constructor(boardId: string) {
    this.#boardId = boardId;
  }

  restore(cursor: Cursor): void {
    this.#last.set(cursor.stream, cursor);
  }

  /** The number of the last item had from this boot. */
  position(stream: Cursor['stream'], bootId: string): number {
    const cursor = this.#last.get(stream);
    return cursor?.bootId === bootId ? cursor.seq : 0;
  }

  takeLogs(bootId: string, { uptimeMs, logs }: Message, now: number): LogDelivery | null {
    let last = this.position('logs', bootId);
    const lines: LogDelivery['lines'] = [];
    for (const { seq, uptimeMs: writtenAt, ...line } of logs) {
      if (seq <= last) continue;
      lines.push({ ...line, at: Math.round(now - uptimeMs + writtenAt), lostBefore: seq - last - 1 });
      last = seq;
    }
    return lines.length > 0 ? { lines, cursor: this.#advance('logs', bootId, last) } : null;
  }

  takeSamples(bootId: string, { uptimeMs, samples }: Message, now: number): HeapDelivery | null {
    const position = this.position('heap', bootId);
    const bootedAt = Math.round(now - uptimeMs);
    const fresh = samples
      .filter(({ seq }) => seq > position)
      .map((sample) => ({ ...sample, at: bootedAt + Math.round(sample.uptimeMs) }));
    const last = fresh.at(-1);
    if (!last) return null;
    const marks = fresh.flatMap(({ at, mark }): HeapMark[] => (mark ? [{ at, kind: mark }] : []));
    if (position === 0) marks.unshift({ at: bootedAt, kind: 'boot' });
    return { samples: fresh, marks, cursor: this.#advance('heap', bootId, last.seq) };
  }

  #advance(stream: Cursor['stream'], bootId: string, seq: number): Cursor {
    const cursor = { boardId: this.#boardId, stream, bootId, seq };
    this.restore(cursor);
    return cursor;
  }
}
