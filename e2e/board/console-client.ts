import { createInterface } from 'node:readline';
import type { Duplex } from 'node:stream';
import { decodeConsoleFrame, encodeConsoleFrame } from '../../firmware/protocol/console-frames.ts';
import { decodeFrame, encodeFrame } from '../../firmware/protocol/frames.ts';
import type { BoardMethod, BoardParams, BoardResult } from '../../firmware/protocol/methods.ts';
import type { Status } from '../../firmware/protocol/records.ts';

/** A whole chunk takes 8 s over the UART, and hashing the files of a full board longer. */
const CALL_LIMIT_MS = 120_000;
const BOOT_LIMIT_MS = 60_000;
const ASK_EVERY_MS = 1000;

const codec = {
  encode: (text: string) => Buffer.from(text),
  decode: (bytes: Uint8Array) => Buffer.from(bytes).toString(),
  toBase64: (bytes: Uint8Array) => Buffer.from(bytes).toString('base64'),
  fromBase64: (text: string) => Buffer.from(text, 'base64'),
};

/** The management protocol over a board's console, one call at a time. */
export class ConsoleClient {
  readonly stream: Duplex;
  #lastId = 0;

  constructor(stream: Duplex) {
    this.stream = stream;
  }

  /** Sends `text`, and gives the first value that `read` makes of a line, or undefined if none comes in time. */
  async ask<Answer>(text: string, read: (line: string) => Answer | undefined, limitMs: number) {
    const lines = createInterface({ input: this.stream });
    const limit = setTimeout(() => lines.close(), limitMs);
    try {
      if (!this.stream.readable) throw new Error('The port has closed.');
      this.stream.write(text);
      for await (const line of lines) {
        const answer = read(line);
        if (answer !== undefined) return answer;
      }
    } finally {
      clearTimeout(limit);
      lines.close();
    }
  }

  async call<Method extends BoardMethod>(method: Method, params: BoardParams<Method>, bytes?: Uint8Array) {
    const answer = await this.#send(method, params, bytes, CALL_LIMIT_MS);
    if (!answer) throw new Error(`The board did not answer ${method}.`);
    if (answer.message.error) throw new Error(`The board refused ${method}: ${answer.message.error.message}`);
    return { ...(answer.message.result as BoardResult<Method>), attachment: answer.attachment };
  }

  /** Asks until the firmware answers, as it does not while it boots. */
  async status(): Promise<Status> {
    for (let waited = 0; waited < BOOT_LIMIT_MS; waited += ASK_EVERY_MS) {
      const answer = await this.#send('status', {}, undefined, ASK_EVERY_MS);
      if (answer?.message.result) return answer.message.result as Status;
    }
    throw new Error('No Mimi Fleet firmware answers on this port.');
  }

  #send(method: string, params: unknown, bytes: Uint8Array | undefined, limitMs: number) {
    const id = ++this.#lastId;
    const request = encodeConsoleFrame(
      encodeFrame({ jsonrpc: '2.0', id, method, params }, bytes, codec),
      codec,
    );
    const readAnswer = (line: string) => {
      const frame = decodeConsoleFrame(line, codec);
      const answer = frame === null ? undefined : decodeFrame(frame, codec);
      return answer?.message.id === id ? answer : undefined;
    };
    return this.ask(request, readAnswer, limitMs);
  }
}
