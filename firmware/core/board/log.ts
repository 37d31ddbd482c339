import type { LogLevel } from '../../protocol/records.ts';
import type { Host } from '../host.ts';
import type { Events } from './events.ts';
import { messageOf, oneLine } from './text.ts';

const MAX_LINE_BYTES = 240;

/** Logs are kept by the app and shown to anyone at the console: never pass a secret, a message or model text. */
export class Log {
  readonly #host: Host;
  readonly #events: Events;

  constructor(host: Host, events: Events) {
    this.#host = host;
    this.#events = events;
  }

  info(tag: string, text: string): void {
    this.#write('I', tag, text);
  }

  warn(tag: string, text: string): void {
    this.#write('W', tag, text);
  }

  error(tag: string, text: string): void {
    this.#write('E', tag, text);
  }

  /** For an exception that nobody expected. */
  fault(tag: string, error: unknown): void {
    const place = error instanceof Error ? /at .*/.exec(error.stack ?? '')?.[0] : undefined;
    this.error(tag, `${messageOf(error)} ${place ?? ''}`.trim());
  }

  /** Lets work go on by itself, so that its failure is logged and never an unhandled rejection. */
  background(tag: string, work: Promise<unknown>): void {
    work.catch((error: unknown) => this.fault(tag, error));
  }

  #write(level: LogLevel, tag: string, text: string): void {
    this.#host.log.write(level, tag, oneLine(text, MAX_LINE_BYTES));
    this.#events.emit({ type: 'log' });
  }
}
