import { answerDemo } from '../demo-model/demo-script.ts';
import type { Call } from '../demo-model/script.ts';
import { MOUNT, type StockDevice } from './device.ts';
import { runTool } from './tools.ts';

const MODEL_CALL_MS = 40;
const MAX_TOOL_CALLS = 4;
const FAILURE = 'Sorry, I encountered an error.';
const LATER_INTERIM = '🐱mimi is working...';
const FIRST_INTERIMS = [
  'mimi😗is working...',
  'mimi🐾 is thinking...',
  'mimi💭 is pondering...',
  'mimi🌙 is on it...',
  'mimi✨ is cooking...',
];

/** Stock's turns, one at a time. Its model's address is compiled in, so the demo's script answers instead. */
export class StockAgent {
  readonly #device: StockDevice;
  readonly #send: (chatId: string, text: string) => void;
  #lastTurn = Promise.resolve();
  #waiting = 0;
  #modelCalls = 0;

  constructor(device: StockDevice, send: (chatId: string, text: string) => void) {
    this.#device = device;
    this.#send = send;
  }

  /** A full queue drops the message without a word. */
  submit(chatId: string, text: string): void {
    if (this.#waiting > (this.#device.build.later ? 16 : 8)) return;
    this.#waiting++;
    this.#lastTurn = this.#lastTurn.then(async () => {
      const reply = await this.#answer(chatId, text);
      if (reply !== FAILURE) this.#record(chatId, text, reply);
      this.#send(chatId, reply);
      this.#waiting--;
    });
  }

  async #answer(chatId: string, userText: string): Promise<string> {
    const device = this.#device;
    device.log('I', 'agent', `Processing message from websocket:${chatId}`);
    if (device.build.later) this.#send(chatId, LATER_INTERIM);
    for (let results: string[] = []; ;) {
      const interim = FIRST_INTERIMS[this.#modelCalls++ % FIRST_INTERIMS.length] ?? '';
      if (!device.build.later) this.#send(chatId, interim);
      await new Promise<void>((resolve) => device.loop.after(MODEL_CALL_MS, resolve));
      if (!device.setting('llm_config/api_key')) return FAILURE;
      const { text = FAILURE, calls } = answerDemo({ system: '', userText, results });
      if (!calls) return text;
      results = calls.slice(0, MAX_TOOL_CALLS).map((call) => this.#use(call));
    }
  }

  /** The script speaks of relative paths and of appending, which stock's tools lack. */
  #use({ name, input }: Call): string {
    const {
      path,
      append,
      content = '',
      ...rest
    } = input as { path?: string; append?: true; content?: string };
    const full = MOUNT + (path ?? '');
    const before = append ? (this.#device.read(full)?.toString() ?? '') : '';
    const json = JSON.stringify({ ...rest, path: full, content: before + content });
    return runTool(this.#device, name, json).output.toString();
  }

  #record(chatId: string, text: string, reply: string): void {
    const path = `${MOUNT}sessions/tg_${chatId}.jsonl`;
    const ts = Math.floor(this.#device.hardware.time.epochMs() / 1000);
    const line = (role: string, content: string): string => `${JSON.stringify({ role, content, ts })}\n`;
    const added = Buffer.from(line('user', text) + line('assistant', reply));
    this.#device.write(path, Buffer.concat([this.#device.read(path) ?? Buffer.alloc(0), added]));
  }
}
