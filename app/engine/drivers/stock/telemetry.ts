import { randomBytes } from 'node:crypto';
import type { BoardNotifications } from '../../../../firmware/protocol/methods.ts';
import type { HeapFigures, HeapSample } from '../../../../firmware/protocol/records.ts';
import type { ConsoleLog } from '../serial/console-text.ts';
import type { StockShell } from './shell.ts';

/** Tasks log a little out of order. A step back beyond this is a reboot. */
const DISORDER_MS = 1000;
/** A line that is dated further ahead than this is a file's content, and no log. */
const CLOCK_SLACK_MS = 5000;
const MAX_HELD_LINES = 1000;
const PANIC = /Guru Meditation|abort\(\) was called|assert failed:|\*\*\*ERROR\*\*\*|Backtrace:|Brownout/;
const RESET = /rst:0x.*/;

/** Stock tells only what is free. */
export async function readHeap(shell: StockShell): Promise<HeapFigures> {
  const [, internal, psram] = await shell.expect(
    'heap_info',
    /Internal free: {1,16}(\d{1,10})\b.{0,200}?PSRAM free: {1,16}(\d{1,10})\b/s,
  );
  const unknown = { internalLowest: 0, internalLargest: 0, psramLowest: 0, psramLargest: 0 };
  return { internalFree: Number(internal), psramFree: Number(psram), ...unknown };
}

/** Numbers and dates a stock console's logs and samples, as our firmware does its own. */
export class StockTelemetry {
  bootId = newBootId();
  /** Stock reports no uptime, but stamps it on each log line. */
  bootedAt = Date.now();
  readonly #send: (message: BoardNotifications['telemetry']) => void;
  readonly #onReboot: () => void;
  #lastUptimeMs = 0;
  #held: ConsoleLog[] = [];
  #numbers: { log: number; sample: number } | null = null;

  constructor(send: (message: BoardNotifications['telemetry']) => void, onReboot: () => void) {
    this.#send = send;
    this.#onReboot = onReboot;
  }

  get uptimeMs(): number {
    return Math.max(0, Date.now() - this.bootedAt);
  }

  subscribe(afterLog: number, afterSample: number): void {
    this.#numbers = { log: afterLog, sample: afterSample };
    this.#deliver([]);
  }

  log(line: ConsoleLog, inContent: boolean): void {
    const isCurrent = line.uptimeMs >= this.#lastUptimeMs && line.uptimeMs < this.uptimeMs + CLOCK_SLACK_MS;
    if (inContent && !isCurrent) return;
    if (!inContent) {
      const rebooted = line.uptimeMs < this.#lastUptimeMs - DISORDER_MS;
      this.#lastUptimeMs = line.uptimeMs;
      this.bootedAt = Date.now() - line.uptimeMs;
      if (rebooted) this.#rebooted();
    }
    this.#hold(line);
  }

  /** Of what is printed outside the log, only a crash and a reset are kept: the rest may echo a secret. */
  stray(line: string): void {
    if (PANIC.test(line))
      this.#hold({ level: 'E', tag: 'panic', text: line.trim(), uptimeMs: this.uptimeMs });
    const [reset] = RESET.exec(line) ?? [];
    if (!reset) return;
    this.#lastUptimeMs = 0;
    this.bootedAt = Date.now();
    this.#rebooted();
    this.#hold({ level: 'I', tag: 'rom', text: reset, uptimeMs: 0 });
  }

  sample(figures: HeapFigures): void {
    if (this.#numbers) this.#deliver([{ ...figures, seq: ++this.#numbers.sample, uptimeMs: this.uptimeMs }]);
  }

  #rebooted(): void {
    this.bootId = newBootId();
    this.#numbers = null;
    this.#onReboot();
  }

  #hold(line: ConsoleLog): void {
    if (this.#held.push(line) > MAX_HELD_LINES) this.#held.shift();
    this.#deliver([]);
  }

  #deliver(samples: HeapSample[]): void {
    const numbers = this.#numbers;
    if (!numbers) return;
    const logs = this.#held.splice(0).map((line) => ({ ...line, seq: ++numbers.log }));
    this.#send({ uptimeMs: this.uptimeMs, logs, samples });
  }
}

function newBootId(): string {
  return randomBytes(8).toString('hex');
}
