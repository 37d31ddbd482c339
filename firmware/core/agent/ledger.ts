import { BoardError } from '../../protocol/errors.ts';
import { sessionPath, type Channel } from '../../protocol/sessions.ts';
import type { Board } from '../board/board.ts';
import { unlessDamaged } from '../board/damaged-file.ts';
import { Saved } from '../board/saved.ts';
import { messageOf } from '../board/text.ts';
import { findReply, parseLines } from '../sessions/history.ts';
import { appendLine } from '../sessions/sessions.ts';
import type { Message } from './agent.ts';

export type Accepted = Message & { turnId: string };

/** A turn that has not ended, as a tuple so that a full queue fits in one NVS string. */
type Entry = [
  turnId: string,
  started: boolean,
  /** Where its text lies in its session file. */
  offset: number,
  channel: Channel,
  chatId: string,
  unattended: boolean,
  /** 0 if the clock was unset. */
  sentAt: number,
];

/** More than the longest message takes as a line of JSON. */
const LINE_BYTES = 100 * 1024;

/** Keeps track, through any power cut, of which messages were accepted and which of them began. */
export class Ledger {
  readonly #board: Board;
  readonly #saved: Saved<Entry[]>;
  #entries: Entry[];

  constructor(board: Board) {
    this.#board = board;
    this.#saved = new Saved(board.host, 'turns');
    this.#entries = this.#saved.read() ?? [];
  }

  /** The turns that the last boot left open. One with a `reply` was answered, perhaps without being heard. */
  recover(): { message: Accepted; started: boolean; reply?: string }[] {
    return this.#entries.flatMap(([turnId, started, offset, channel, chatId, unattended, sentAt]) => {
      const entry = { turnId, channel, chatId, unattended, sentAt };
      const text = unlessDamaged(() => findQuestion(this.#board, sessionPath(entry), offset, turnId));
      if (typeof text === 'string') {
        const reply = started ? findReply(this.#board, entry, turnId) : undefined;
        return { message: { ...entry, text }, started, reply };
      }
      // The power went before its text was stored, so it was never acknowledged.
      this.end(turnId);
      return [];
    });
  }

  /** The entry goes first, so that every stored message is accounted for. */
  accept(message: Accepted): void {
    const { turnId, channel, chatId, text, unattended = false, sentAt = 0 } = message;
    const offset = this.#board.files.size(sessionPath(message)) ?? 0;
    this.#write([...this.#entries, [turnId, false, offset, channel, chatId, unattended, sentAt]]);
    try {
      appendLine(this.#board, message, { role: 'user', content: text, turn: turnId });
    } catch (error) {
      this.end(turnId);
      throw error;
    }
  }

  start(turnId: string): void {
    this.#write(this.#entries.map(([id, started, ...rest]) => [id, started || id === turnId, ...rest]));
  }

  /** Never throws: at worst, the next boot reports the turn as cut off. */
  end(turnId: string): void {
    this.#entries = this.#entries.filter(([id]) => id !== turnId);
    try {
      this.#write(this.#entries);
    } catch (error) {
      this.#board.log.fault('agent', error);
    }
  }

  #write(entries: Entry[]): void {
    try {
      this.#saved.write(entries.length > 0 ? entries : null);
    } catch (error) {
      throw new BoardError('storage-full', `The board could not note the message down: ${messageOf(error)}`);
    }
    this.#entries = entries;
  }
}

function findQuestion(board: Board, path: string, offset: number, turnId: string): string | undefined {
  if (board.files.size(path) === null) return undefined;
  for (const { role, turn, content } of parseLines(board, board.files.read(path, offset, LINE_BYTES))) {
    if (turn === turnId && role === 'user') return content;
  }
  return undefined;
}
