import { CONSOLE_MARKER, MAX_CONSOLE_FRAME_LENGTH } from '../../protocol/console-frames.ts';
import { MAX_CHAT_BYTES } from '../../protocol/constants.ts';

export interface LineHandlers {
  echo(text: string): void;
  /** Whether the last character of this unfinished line belongs to a secret. */
  isSecret(line: string): boolean;
  /** Null stands for a line over the limit, of which no part may run. */
  line(line: string | null): void;
  frame(line: string): void;
  interrupt(): void;
}

/** The longest chat message with its command. */
export const MAX_LINE_LENGTH = MAX_CHAT_BYTES + 64;

const CTRL_C = '\x03';
const CTRL_U = '\x15';
const ESCAPE = '\x1b';
const RUB_OUT = '\b \b';

/** Gathers typed lines, as a dumb terminal needs it, and management frames, which it never echoes. */
export class LineEditor {
  readonly #handlers: LineHandlers;
  #line = '';
  #mode: 'typing' | 'frame' | 'overlong' = 'typing';
  #echo = '';
  #masked = false;
  #afterReturn = false;
  /** What has come of an escape sequence, such as an arrow key's. */
  #sequence: string | null = null;

  constructor(handlers: LineHandlers) {
    this.#handlers = handlers;
  }

  push(text: string): void {
    for (const [run] of text.matchAll(/\P{Cc}+|./gsu)) {
      const isEndOfCrLf = run === '\n' && this.#afterReturn;
      this.#afterReturn = run === '\r';
      if (isEndOfCrLf) continue;
      if (/^\p{Cc}/u.test(run)) this.#control(run);
      else this.#text(run);
    }
    this.#flushEcho();
  }

  #control(character: string): void {
    this.#sequence = character === ESCAPE ? '' : null;
    if (character === '\r' || character === '\n') {
      this.#endLine();
    } else if (character === CTRL_C) {
      this.#takeLine();
      this.#handlers.interrupt();
    } else if (this.#mode === 'typing') {
      if (character === '\t') this.#type(' ');
      else if (character === '\b' || character === '\x7f') this.#erase();
      else if (character === CTRL_U) while (this.#line) this.#erase();
    }
  }

  #text(run: string): void {
    let used = 0;
    for (const character of run) {
      if (this.#mode !== 'typing') break;
      used += character.length;
      if (this.#sequence === null) this.#type(character);
      else
        this.#sequence = /^(O|\[[0-?]{0,16})$/.test(this.#sequence + character)
          ? this.#sequence + character
          : null;
    }
    // A frame that is too long loses its end, and is then refused as damaged.
    if (this.#mode === 'frame' && this.#line.length < MAX_CONSOLE_FRAME_LENGTH) this.#line += run.slice(used);
  }

  #type(character: string): void {
    const withheld = this.#mayBeFrame() ? this.#line : '';
    this.#line += character;
    if (this.#line === CONSOLE_MARKER) this.#mode = 'frame';
    else if (this.#line.length > MAX_LINE_LENGTH) this.#mode = 'overlong';
    if (this.#mayBeFrame()) return;
    this.#masked ||= this.#handlers.isSecret(this.#line);
    this.#echo += withheld + (this.#masked ? '*' : character);
  }

  #erase(): void {
    const wasEchoed = !this.#mayBeFrame();
    const isPair = (this.#line.codePointAt(this.#line.length - 2) ?? 0) > 0xffff;
    this.#line = this.#line.slice(0, isPair ? -2 : -1);
    this.#masked = false;
    if (wasEchoed) this.#echo += RUB_OUT.repeat(this.#mayBeFrame() ? 1 + this.#line.length : 1);
  }

  #mayBeFrame(): boolean {
    return this.#line.length <= CONSOLE_MARKER.length && CONSOLE_MARKER.startsWith(this.#line);
  }

  #endLine(): void {
    const mode = this.#mode;
    if (mode !== 'frame') this.#echo += `${this.#mayBeFrame() ? this.#line : ''}\r\n`;
    const line = this.#takeLine();
    if (mode === 'frame') this.#handlers.frame(line);
    else this.#handlers.line(mode === 'overlong' ? null : line);
  }

  #takeLine(): string {
    this.#flushEcho();
    const line = this.#line;
    this.#line = '';
    this.#mode = 'typing';
    this.#masked = false;
    return line;
  }

  #flushEcho(): void {
    if (this.#echo) this.#handlers.echo(this.#echo);
    this.#echo = '';
  }
}
