import type { BoardNotifications } from '../../../firmware/protocol/methods.ts';
import { ADVICE, fillIn } from '../../api/advice.ts';
import type { HeapMark } from '../../api/telemetry-records.ts';
import { Allowance } from '../allowance.ts';
import type { Cursor } from './cursor-queries.ts';
import type { HeapDelivery } from './heap-queries.ts';
import type { LogDelivery } from './log-queries.ts';
import { masked, storable } from './masking.ts';

type Message = BoardNotifications['telemetry'];

/**
 * What one board may store, so that its flood neither holds up the others' lines nor fills the disk. It is more than
 * a console at 115,200 baud can print.
 */
const LINES = { burst: 20_100, perSecond: 500 };
const SAMPLES = { burst: 20_000, perSecond: 5 };
/** Kept for each message's last line, as that carries the count of those dropped before it. */
const RESERVED_LINES = 100;
/** A longer line counts as several. */
const LINE_LENGTH = 64;
const MAX_LINE_LENGTH = 4000;
/** Marks are not thinned as samples are. */
const MARKED_SAMPLE_COST = 4;

/** Turns one board's numbered lines and samples into dated ones, each once, whatever links they come over. */
export class Intake {
  readonly #boardId: string;
  readonly #last = new Map<Cursor['stream'], Cursor>();
  readonly #lines = new Allowance(LINES);
  readonly #samples = new Allowance(SAMPLES);
  readonly #onExcess: (message: string) => void;

  constructor(boardId: string, onExcess: (message: string) => void) {
    this.#onExcess = onExcess;
    this.#boardId = boardId;
  }

  restore(cursor: Cursor): void {
    this.#last.set(cursor.stream, cursor);
  }

  forget(): void {
    this.#last.clear();
  }

  /** The number of the last item had from this boot. */
  position(stream: Cursor['stream'], bootId: string): number {
    const cursor = this.#last.get(stream);
    return cursor?.bootId === bootId ? cursor.seq : 0;
  }

  takeLogs(bootId: string, { uptimeMs, logs }: Message, now: number): LogDelivery | null {
    let last = this.position('logs', bootId);
    let dropped = 0;
    const lines: LogDelivery['lines'] = [];
    for (const line of logs) {
      if (line.seq <= last) continue;
      const text = line.text.length > MAX_LINE_LENGTH ? `${line.text.slice(0, MAX_LINE_LENGTH)}…` : line.text;
      const cost = Math.max(1, text.length / LINE_LENGTH);
      if (!this.#lines.take(cost, now, line === logs.at(-1) ? 0 : RESERVED_LINES)) {
        dropped++;
        continue;
      }
      lines.push({
        at: dateOf(line, uptimeMs, now),
        level: line.level,
        tag: storable(line.tag).replaceAll('\n', ' '),
        text: masked(text),
        lostBefore: line.seq - last - 1,
      });
      last = line.seq;
    }
    if (dropped > 0) this.#onExcess(fillIn(ADVICE.board['log-flood'], LINES.perSecond));
    return lines.length > 0 ? { lines, cursor: this.#advance('logs', bootId, last) } : null;
  }

  takeSamples(bootId: string, { uptimeMs, samples }: Message, now: number): HeapDelivery | null {
    const position = this.position('heap', bootId);
    const unseen = samples.filter(({ seq }) => seq > position);
    const fresh = unseen
      .filter(({ mark }) => this.#samples.take(mark ? MARKED_SAMPLE_COST : 1, now))
      .map((sample) => ({ ...sample, at: dateOf(sample, uptimeMs, now) }));
    if (fresh.length < unseen.length) this.#onExcess(fillIn(ADVICE.board['heap-flood'], SAMPLES.perSecond));
    const last = fresh.at(-1);
    if (!last) return null;
    const marks = fresh.flatMap(({ at, mark }): HeapMark[] => (mark ? [{ at, kind: mark }] : []));
    return { samples: fresh, marks, cursor: this.#advance('heap', bootId, last.seq) };
  }

  #advance(stream: Cursor['stream'], bootId: string, seq: number): Cursor {
    const cursor = { boardId: this.#boardId, stream, bootId, seq };
    this.restore(cursor);
    return cursor;
  }
}

/** Never ahead of now, as what is dated in the future would not grow old. */
function dateOf(item: { uptimeMs: number }, uptimeMs: number, now: number): number {
  return Math.round(now - Math.max(0, uptimeMs - item.uptimeMs));
}
