import stringWidth from 'string-width';
import { toErrorData } from '../../api/errors.ts';

const PROMPT = '\x1b[1mmimi>\x1b[0m ';
const CLEAR_BELOW = '\r\x1b[J';
const KEYS = /\p{Cc}(?:[[O][\d;]*[A-Z~])|[^]/gu;
const UP = '\x1b[A';
const DOWN = '\x1b[B';
/** Commands whose arguments hold a secret, and are kept out of the history. */
const SECRET_COMMAND = /^\s*(set_|wifi_set|config_set)/;

export interface Screen {
  readonly cols: number;
  write(text: string): void;
}

/**
 * Edits a line here and hands it over whole. The engine drives the same console, so keys cannot go to the
 * board one by one; and stock must never hear a terminal's answers to its probes.
 */
export class LineSession {
  readonly #screen: Screen;
  readonly #run: (line: string) => Promise<string>;
  readonly #history: string[] = [];
  #recalled = 0;
  #line = '';
  #shownCells = 0;
  #busy = false;
  #typedAhead: string[] = [];

  constructor(screen: Screen, run: (line: string) => Promise<string>) {
    this.#screen = screen;
    this.#run = run;
    this.#redraw();
  }

  type(data: string): void {
    this.#typedAhead = data.includes('\x03') ? ['\x03'] : [...this.#typedAhead, ...(data.match(KEYS) ?? [])];
    while (!this.#busy && this.#typedAhead.length > 0) this.#press(this.#typedAhead.shift() ?? '');
    this.#redraw();
  }

  /** Shows text above the line being typed. It stays text, whatever a board puts in it. */
  print(text: string, style: 'plain' | 'dim' | 'error' = 'plain'): void {
    const inert = text
      .replace(/\r?\n$/, '')
      .replace(/\r(?=\n)/g, '')
      .replace(/[^\P{Cc}\n\t]/gu, '�');
    const code = { plain: 0, dim: 2, error: 31 }[style];
    this.#redraw(text && `\x1b[${code}m${inert.replaceAll('\n', '\r\n')}\x1b[0m\r\n`);
  }

  #press(key: string): void {
    if (key === '\r') void this.#enter();
    else if (key === '\x7f' || key === '\b') this.#line = this.#line.replace(/.$/u, '');
    else if (key === '\x03' || key === '\x15') this.#line = '';
    else if (key === UP || key === DOWN) {
      this.#recalled = Math.min(this.#history.length, Math.max(0, this.#recalled + (key === UP ? 1 : -1)));
      this.#line = this.#history[this.#history.length - this.#recalled] ?? '';
    } else if (!/^\p{Cc}/u.test(key)) this.#line += key;
  }

  async #enter(): Promise<void> {
    const line = this.#line;
    [this.#line, this.#recalled, this.#busy] = ['', 0, line.trim() !== ''];
    this.#redraw(`${PROMPT}${line}\r\n`);
    if (line.trim() === '') return;
    if (!SECRET_COMMAND.test(line)) this.#history.push(line);
    try {
      this.print(await this.#run(line));
    } catch (error) {
      // The rest of a paste may depend on this line.
      this.#typedAhead = [];
      this.print(toErrorData(error).message, 'error');
    }
    this.#busy = false;
    this.type('');
  }

  #redraw(above = ''): void {
    const rows = Math.floor(Math.max(0, this.#shownCells - 1) / this.#screen.cols);
    this.#screen.write(
      `${rows > 0 ? `\x1b[${rows}A` : ''}${CLEAR_BELOW}${above}${this.#busy ? '' : PROMPT + this.#line}`,
    );
    this.#shownCells = this.#busy ? 0 : stringWidth(PROMPT + this.#line);
  }
}
