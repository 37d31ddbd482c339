import type { StockDevice } from './device.ts';

const PROMPT = 'mimi>  ';
const ESC = '\x1b';
const PROBE_MS = 500;
const MAX_LINE = 255;
const RECEIVE_BUFFER = 256;
const MAX_CURSOR_REPORT = 31;
const REDRAW_PAUSE_MS = 30;

/** Yields to wait for a byte, or to let the board get on with other work first. */
type Reader<Result> = Generator<'byte' | 'busy', Result, string>;

/** Stock's line editor, with its dumb mode and its smart one. Text here is one character to a byte. */
export class StockTerminal {
  readonly #device: StockDevice;
  readonly #run: (line: string) => void;
  #received = '';
  #session: Reader<never> | undefined;
  #busy = false;

  constructor(device: StockDevice, run: (line: string) => void) {
    this.#device = device;
    this.#run = run;
    device.hardware.usb.onInput = (bytes) => {
      if (!device.loop.alive) return;
      this.#received += bytes.toString('latin1');
      this.#pump();
    };
    device.print(`${ESC}[5n`);
    device.loop.after(PROBE_MS, () => {
      const smart = this.#received.length >= 4 && this.#received.startsWith(ESC);
      this.#received = this.#received.slice(4);
      if (!smart) device.print('\nYour terminal application does not support escape sequences.\n');
      this.#session = this.#serve(smart);
      this.#session.next('');
      this.#pump();
    });
  }

  #pump(): void {
    while (this.#session && !this.#busy && this.#received) {
      const byte = this.#received.charAt(0);
      this.#received = this.#received.slice(1);
      this.#busy = this.#session.next(byte).value === 'busy';
      if (this.#busy) this.#device.loop.after(0, () => this.#resume());
    }
    this.#received = this.#received.slice(0, RECEIVE_BUFFER);
  }

  #resume(): void {
    this.#busy = false;
    this.#session?.next('');
    this.#pump();
  }

  *#serve(smart: boolean): Reader<never> {
    for (;;) {
      if (smart) yield* this.#measureWidth();
      this.#device.print(PROMPT);
      const line = yield* this.#readLine(smart);
      this.#device.print('\n');
      yield 'busy';
      this.#run(line.replace(/[^ -~]/g, ''));
    }
  }

  *#measureWidth(): Reader<void> {
    if (!(yield* this.#askCursor())) return;
    this.#device.print(`${ESC}[999C\0`);
    if (yield* this.#askCursor()) this.#device.print(`${ESC}[79D`);
  }

  /** Blocks for as long as no answer comes, and eats whatever does. */
  *#askCursor(): Reader<boolean> {
    this.#device.print(`${ESC}[6n\0`);
    let report = '';
    while (report.length < MAX_CURSOR_REPORT && !report.endsWith('R')) {
      report += (yield 'byte').replace(/[\r\n]/, '');
    }
    return report.startsWith(ESC) && /^.\[\d+;\d+R$/s.test(report);
  }

  *#readLine(smart: boolean): Reader<string> {
    const echo = (text: string): void => this.#device.print(Buffer.from(text, 'latin1'));
    let line = '';
    for (let lastKeyAt = -Infinity; ; lastKeyAt = this.#device.uptimeMs) {
      const byte = yield 'byte';
      const ends = byte === '\r' || byte === '\n';
      if (byte === '\b' || byte === '\x7f') {
        if (line) echo('\b \b');
        line = line.slice(0, -1);
      } else if (byte >= ' ' && line.length < MAX_LINE) {
        line += byte;
        echo(byte);
        if (this.#device.hardware.options.stockChatter && line.length === 4) {
          this.#device.log('I', 'agent', 'Processing message from telegram:1');
        }
      } else if (byte >= ' ' && !smart) {
        echo(byte);
        return line;
      }
      if (smart && (ends || this.#device.uptimeMs - lastKeyAt > REDRAW_PAUSE_MS)) {
        echo(`\r${ESC}[0K${PROMPT}${line}`);
      }
      if (ends) return line;
    }
  }
}
