import { SECRET_MASK } from '../../../../firmware/protocol/settings.ts';
import type { StockSetting } from './settings.ts';

const SHOWN_BYTES = 4;
/** Shorter than any key, and longer than most words that might begin as one does. */
const MIN_KEY_LENGTH = 12;
const WORD = /[^\s"',]+/g;

/** Stock may log a service's refusal, which may quote the key. Of each key it shows the start, which tells it. */
export class SecretStarts {
  readonly #starts = new Set<string>();

  /** Those of replaced keys stay, as a request may still be out with one. */
  learn(settings: StockSetting[]): void {
    for (const { key, value, masked } of settings) {
      // No service is sent that one, and it may begin like any word.
      if (masked && key !== 'wifi.password') this.#starts.add(value.slice(0, SHOWN_BYTES));
    }
  }

  hide(text: string): string {
    return text.replace(WORD, (word) => {
      for (const start of this.#starts) {
        const at = word.indexOf(start);
        if (at >= 0 && word.length - at >= MIN_KEY_LENGTH) return word.slice(0, at) + SECRET_MASK;
      }
      return word;
    });
  }
}
