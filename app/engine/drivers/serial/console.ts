import { EventEmitter } from 'node:events';
import PQueue from 'p-queue';
import { FleetError } from '../../../api/errors.ts';
import { floodFault, Traffic } from '../traffic.ts';
import { type ConsoleLog, ConsoleSplitter, type Piece, PROMPT } from './console-text.ts';
import { noConsole, unplugged } from './port-errors.ts';
import type { Port } from './port.ts';

const COMMAND_TIMEOUT_MS = 8000;
/** Stock boots for about this long before its first prompt. */
const WAKE_TIMEOUT_MS = 4000;
const WAKE_RETRY_MS = 700;
/** A file can hold the prompt, so one that follows a file's content counts only if nothing comes after it. */
const QUIET_MS = 20;
const MAX_OUTPUT_LENGTH = 1024 * 1024;
/** Of one file that was asked for. Stock shows 4 KB of most. */
const MAX_EXCUSED_LINES = 1024;
/**
 * Rubs out what someone left half typed, so that Enter does not run it. The same bytes free a stock console
 * that is blocked on a cursor report, and they fit its receive buffer.
 */
const WAKE = `${'\b'.repeat(255)}\r`;
/** Asked once per boot. An answer would switch stock to a mode that is far harder to drive. */
const BOOT_PROBE = '\x1b[5n';
/** Asked before each prompt, if another program did answer that probe. Any answer ending in R will do. */
const CURSOR_QUERY = '\x1b[6n\0';

export interface ConsoleEvents {
  /** `inContent`: it came amid a file's content, of which it may be a part. */
  log: [log: ConsoleLog, inContent: boolean];
  /** A line that is neither a log, a frame nor a file's content. It may be a panic's, or echo a secret. */
  stray: [line: string];
  frame: [line: string];
  close: [];
}

export interface RunOptions {
  showsContent?: boolean;
  timeoutMs?: number;
}

interface Exchange {
  /** The command's name, until its echo has been seen. */
  awaitedEcho: string | null;
  echo: string;
  pieces: Piece[];
  /** The end of the output so far, less logs. */
  tail: string;
  length: number;
  showsContent: boolean;
  quiet?: NodeJS.Timeout;
  end: (pieces: Piece[] | null) => void;
}

/** The `mimi>` console of either firmware: one command per prompt, with logs and frames told apart. */
export class BoardConsole {
  readonly events = new EventEmitter<ConsoleEvents>();
  readonly port: Port;
  readonly traffic = new Traffic();
  /** What the board did, if that is why the port was closed. */
  fault: FleetError | null = null;
  readonly #splitter = new ConsoleSplitter();
  readonly #turns = new PQueue({ concurrency: 1 });
  #exchange: Exchange | undefined;
  #atPrompt = false;

  constructor(port: Port) {
    this.port = port;
    port.events.on('data', (bytes) => this.#receive(bytes));
    port.events.on('close', () => {
      this.#exchange?.end(null);
      this.events.emit('close');
    });
  }

  /** Resolves once the board shows a prompt. Rejects with `no-console` if none comes. */
  wake(timeoutMs = WAKE_TIMEOUT_MS): Promise<void> {
    return this.#turns.add(() => this.#wake(timeoutMs));
  }

  /** What the board prints between the line's echo and the next prompt. */
  run(
    line: string,
    { showsContent = false, timeoutMs = COMMAND_TIMEOUT_MS }: RunOptions = {},
  ): Promise<Piece[]> {
    return this.#turns.add(async () => {
      await this.#wake(WAKE_TIMEOUT_MS);
      const [name = ''] = line.trim().split(' ');
      const pieces = await this.#send(`${line}\r`, name, showsContent, timeoutMs);
      if (pieces) return pieces;
      throw new FleetError(
        'timeout',
        `The board restarted, or did not finish ${name} within ${timeoutMs / 1000} s.`,
      );
    });
  }

  async #wake(timeoutMs: number): Promise<void> {
    for (let left = timeoutMs; !this.#atPrompt; left -= WAKE_RETRY_MS) {
      if (left <= 0) throw noConsole(this.port);
      await this.#send(WAKE, null, false, WAKE_RETRY_MS);
    }
  }

  /** Null if no prompt follows in time. */
  async #send(
    text: string,
    awaitedEcho: string | null,
    showsContent: boolean,
    timeoutMs: number,
  ): Promise<Piece[] | null> {
    if (this.port.closed) throw this.#loss();
    const { promise, resolve } = Promise.withResolvers<Piece[] | null>();
    const deadline = setTimeout(() => exchange.end(null), timeoutMs);
    const end = (pieces: Piece[] | null): void => {
      clearTimeout(deadline);
      clearTimeout(exchange.quiet);
      this.#exchange = undefined;
      this.#atPrompt = pieces !== null;
      if (pieces && showsContent)
        this.traffic.excuse(exchange.length, Math.min(pieces.length, MAX_EXCUSED_LINES));
      resolve(pieces);
    };
    const exchange: Exchange = { awaitedEcho, echo: '', pieces: [], tail: '', length: 0, showsContent, end };
    this.#exchange = exchange;
    this.#write(text);
    return promise.then((pieces) => (pieces || !this.port.closed ? pieces : Promise.reject(this.#loss())));
  }

  #loss(): FleetError {
    return this.fault ?? unplugged(this.port.path);
  }

  /** A write that fails closes the port, which tells everyone. */
  #write(text: string): void {
    this.port.write(text).catch(() => undefined);
  }

  #receive(bytes: Buffer): void {
    if (this.fault) return;
    const pieces = this.#splitter.push(bytes);
    if (!this.traffic.admits(bytes.length, pieces.length)) {
      this.fault = floodFault();
      return void this.port.close();
    }
    for (const piece of pieces) this.#take(piece);
    const { unfinished } = this.#splitter;
    const exchange = this.#exchange;
    if (unfinished.length < 1024 && unfinished.endsWith(CURSOR_QUERY)) {
      this.#splitter.unfinished = unfinished.slice(0, -CURSOR_QUERY.length);
      this.#answerCursorQuery();
    }
    if (!exchange) return;
    clearTimeout(exchange.quiet);
    if (exchange.awaitedEcho !== null || unfinished.length > PROMPT.length) return;
    if (!`${exchange.tail}${unfinished}`.endsWith(`\n${PROMPT}`)) return;
    const finish = (): void => exchange.end(withoutEnd(exchange.pieces, PROMPT.length - unfinished.length));
    if (exchange.showsContent) exchange.quiet = setTimeout(finish, QUIET_MS);
    else finish();
  }

  #answerCursorQuery(): void {
    if (this.#exchange) this.#write('R');
    else this.#atPrompt = false;
  }

  /** A reboot has swallowed the command, or cut its content short; what followed the cut was no content. */
  #booted(): void {
    const exchange = this.#exchange;
    if (!exchange) return void (this.#atPrompt = false);
    const reset = exchange.showsContent
      ? exchange.pieces.findLastIndex(({ raw }) => raw.includes('rst:0x'))
      : -1;
    for (const { raw, log } of reset < 0 ? [] : exchange.pieces.slice(reset)) {
      if (log) this.events.emit('log', log, false);
      else this.events.emit('stray', raw);
    }
    if (reset >= 0 || exchange.awaitedEcho !== null) exchange.end(null);
  }

  #take(piece: Piece): void {
    const exchange = this.#exchange;
    const inContent = exchange?.awaitedEcho === null && exchange.showsContent;
    if (piece.log) this.events.emit('log', piece.log, inContent);
    if (piece.isFrame && !inContent) return void this.events.emit('frame', piece.raw);
    if (!piece.log && piece.raw.endsWith(CURSOR_QUERY)) {
      piece.raw = piece.raw.slice(0, -CURSOR_QUERY.length);
      this.#answerCursorQuery();
    }
    if (!piece.log && !inContent) this.events.emit('stray', piece.raw);
    if (piece.raw.includes(BOOT_PROBE)) this.#booted();
    if (!exchange || exchange !== this.#exchange) return;
    exchange.length += piece.raw.length;
    if (exchange.length > MAX_OUTPUT_LENGTH) return exchange.end(null);
    if (exchange.awaitedEcho === null) exchange.pieces.push(piece);
    if (piece.log) return;
    exchange.tail = (exchange.tail + piece.raw.slice(-PROMPT.length - 1)).slice(-PROMPT.length - 1);
    if (exchange.awaitedEcho === null) return;
    exchange.echo += piece.raw;
    if (!piece.raw.endsWith('\n')) return;
    if (exchange.echo.includes(exchange.awaitedEcho)) exchange.awaitedEcho = null;
    exchange.echo = '';
  }
}

/** Takes off the part of the prompt that came before a log line. */
function withoutEnd(pieces: Piece[], length: number): Piece[] {
  let left = length;
  for (const piece of pieces.toReversed().filter(({ log }) => !log)) {
    const cut = Math.min(left, piece.raw.length);
    piece.raw = piece.raw.slice(0, piece.raw.length - cut);
    left -= cut;
  }
  return pieces;
}
