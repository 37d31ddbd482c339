import { SECRET_MASK } from '../../../../firmware/protocol/settings.ts';
import type { ConsoleLog } from '../serial/console-text.ts';
import type { StockSetting } from './settings.ts';

const SHOWN_BYTES = 4;
/** Shorter than any key, and longer than most words that might begin as one does. */
const MIN_KEY_LENGTH = 12;
const WORD = /[^\s"',]+/g;
const LONG_RUN = new RegExp(`[A-Za-z0-9]{${MIN_KEY_LENGTH},}`, 'g');
const PLAIN_WORD = /^[A-Za-z][a-z]{0,15}$/;
/** As Feishu issues them. A hash in hex has one case. */
const FEISHU_SECRET = /^(?=.*[a-z])(?=.*[A-Z]).{32}$/;

/** Stock may log a service's refusal, which may quote the key. Of most keys it shows the start, which tells them. */
export class LogSecrets {
  readonly #starts = new Set<string>();

  /** Those of replaced keys stay, as a request may still be out with one. */
  learn(settings: StockSetting[]): void {
    for (const { key, value, masked } of settings) {
      // No service is sent that one, and it may begin like any word.
      if (masked && key !== 'wifi.password') this.#starts.add(value.slice(0, SHOWN_BYTES));
    }
  }

  hide({ tag, text }: Pick<ConsoleLog, 'tag' | 'text'>): string {
    // It shows nothing of Feishu's secret, so a line about Feishu keeps only what cannot be one.
    const isAboutFeishu = /feishu|lark/i.test(`${tag} ${text}`);
    const mayBeSecret = (run: string): boolean =>
      isAboutFeishu ? !PLAIN_WORD.test(run) : FEISHU_SECRET.test(run);
    return text
      .replace(WORD, (word) => this.#hideFromStart(word))
      .replace(LONG_RUN, (run) => (mayBeSecret(run) ? SECRET_MASK : run));
  }

  #hideFromStart(word: string): string {
    for (const start of this.#starts) {
      const at = word.indexOf(start);
      if (at >= 0 && word.length - at >= MIN_KEY_LENGTH) return word.slice(0, at) + SECRET_MASK;
    }
    return word;
  }
}
