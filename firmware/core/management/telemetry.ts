import { HEARTBEAT_MS, LIVE_SAMPLE_MS } from '../../protocol/constants.ts';
import type { HeapSample } from '../../protocol/records.ts';
import type { Board } from '../board/board.ts';
import type { Client } from '../board/calls.ts';
import { boolean, integer } from '../board/checks.ts';
import type { Stop } from '../board/events.ts';

/** The last line and sample that a subscriber has. */
interface Cursor {
  log: number;
  sample: number;
  /** The first message goes out even if empty, to say that there is nothing to catch up on. */
  answered?: true;
}

const RING_MS = 10 * 60_000;
const RING_SAMPLES = 800;
/** Lines that come this close together share a message. */
const GATHER_MS = 50;
/** Keeps a message of the longest lines well under the size of one chunk. */
const BATCH_SIZE = 100;
/** An app's clock that is earlier than this was itself unset. */
const EARLIEST_TIME = Date.UTC(2026, 0, 1);

/** Heap samples, and their delivery with the logs. One timer serves as sampler and heartbeat. */
export class Telemetry {
  readonly #board: Board;
  readonly #samples: HeapSample[] = [];
  readonly #cursors = new Map<Client, Cursor>();
  readonly #live = new Set<Client>();
  readonly #known = new WeakSet<Client>();
  #lastSeq = 0;
  #stopBeat?: Stop;
  #sendPending = false;

  constructor(board: Board) {
    this.#board = board;
    const { calls, events, host } = board;
    calls.add('heap', {}, () => host.system.heap());
    calls.add(
      'subscribe',
      { afterLog: integer(0), afterSample: integer(0), now: integer(0, 8.64e15) },
      ({ afterLog, afterSample, now }, { client }) => {
        this.#takeTime(now);
        this.#subscribe(client, afterLog, afterSample);
        return {};
      },
    );
    calls.add('heap.live', { on: boolean }, ({ on }, { client }) => {
      this.#watchClose(client);
      if (!on) this.#live.delete(client);
      else if (!this.#live.has(client) && this.#live.add(client).size === 1) this.#beat();
      return {};
    });
    events.on('log', () => this.#sendSoon(GATHER_MS));
    events.on('heap-mark', ({ mark }) => {
      this.#sample({ mark });
      this.#sendSoon(GATHER_MS);
    });
    this.#beat();
  }

  #takeTime(now: number): void {
    const { events, host, log } = this.#board;
    if (host.clock.now() !== 0 || now < EARLIEST_TIME) return;
    host.clock.set(now);
    log.info('clock', 'Set by the app');
    events.emit({ type: 'clock-set' });
  }

  /** A number that this boot has not reached belongs to an earlier boot, so all that is held is new. */
  #subscribe(client: Client, log: number, sample: number): void {
    const logReached = log > 0 && this.#board.host.log.read(log - 1, 1).length > 0;
    this.#cursors.set(client, { log: logReached ? log : 0, sample: sample <= this.#lastSeq ? sample : 0 });
    this.#board.calls.subscribers.add(client);
    this.#watchClose(client);
    this.#sendSoon(0);
  }

  #watchClose(client: Client): void {
    if (this.#known.has(client)) return;
    this.#known.add(client);
    client.onClose(() => {
      this.#cursors.delete(client);
      this.#live.delete(client);
    });
  }

  #beat(): void {
    this.#stopBeat?.();
    this.#stopBeat = this.#board.timers.after(this.#live.size ? LIVE_SAMPLE_MS : HEARTBEAT_MS, () =>
      this.#beat(),
    );
    this.#sample({});
    this.#send();
  }

  #sample(extra: Pick<HeapSample, 'mark'>): void {
    const { system } = this.#board.host;
    const uptimeMs = system.uptimeMs();
    const samples = this.#samples;
    samples.push({ seq: ++this.#lastSeq, uptimeMs, ...system.heap(), ...extra });
    while (samples.length > RING_SAMPLES || (samples[0]?.uptimeMs ?? uptimeMs) < uptimeMs - RING_MS)
      samples.shift();
  }

  #sendSoon(ms: number): void {
    if (this.#sendPending || this.#cursors.size === 0) return;
    this.#sendPending = true;
    this.#board.timers.after(ms, () => {
      this.#sendPending = false;
      this.#send();
    });
  }

  #send(): void {
    const { host } = this.#board;
    for (const [client, cursor] of this.#cursors) {
      const waiting = host.log.read(cursor.log, BATCH_SIZE + 1);
      const logs = waiting.slice(0, BATCH_SIZE);
      const start = Math.max(0, this.#samples.length - (this.#lastSeq - cursor.sample));
      const samples = this.#samples.slice(start, start + BATCH_SIZE);
      if (cursor.answered && logs.length + samples.length === 0) continue;
      cursor.answered = true;
      cursor.log = logs.at(-1)?.seq ?? cursor.log;
      cursor.sample = samples.at(-1)?.seq ?? cursor.sample;
      const more = waiting.length > BATCH_SIZE || cursor.sample < this.#lastSeq;
      const network = samples.length > 0 ? host.network.status() : null;
      client.notify('telemetry', {
        uptimeMs: host.system.uptimeMs(),
        logs,
        samples,
        ...(more && { more }),
        ...(network?.connected && { rssi: network.rssi }),
      });
      if (more) this.#sendSoon(GATHER_MS);
    }
  }
}
