import {
  CONSOLE_SESSION_MS,
  decodeConsoleFrame,
  encodeConsoleFrame,
  type ConsoleCodec,
} from '../../protocol/console-frames.ts';
import { BoardError } from '../../protocol/errors.ts';
import type { Board } from '../board/board.ts';
import type { Stop } from '../board/events.ts';
import { Connection } from '../management/connection.ts';

/** Management over the console. A session begins with its first frame, and ends when frames stop coming. */
export class FrameLink {
  readonly #board: Board;
  readonly #codec: ConsoleCodec;
  #connection: Connection | null = null;
  #stopExpiry?: Stop;

  constructor(board: Board) {
    const { codec, utf8 } = board.host;
    this.#board = board;
    this.#codec = {
      encode: (text) => utf8.encode(text),
      decode: (bytes) => utf8.decode(bytes),
      toBase64: (bytes) => codec.toBase64(bytes),
      fromBase64: (text) => codec.fromBase64(text),
    };
  }

  receive(line: string): void {
    const { host, timers } = this.#board;
    this.#connection ??= new Connection(this.#board, {
      atConsole: true,
      send: (frame) => host.console.write(host.utf8.encode(encodeConsoleFrame(frame, this.#codec))),
      close: () => this.#end(),
    });
    this.#stopExpiry?.();
    this.#stopExpiry = timers.after(CONSOLE_SESSION_MS, () => this.#end());
    const frame = decodeConsoleFrame(line, this.#codec);
    if (frame !== null) this.#connection.receive(frame);
    else this.#connection.refuse(null, new BoardError('bad-message', 'The frame is damaged or too long.'));
  }

  #end(): void {
    this.#connection?.closed();
    this.#connection = null;
  }
}
