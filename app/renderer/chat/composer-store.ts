import { defineStore } from 'pinia';
import { reactive } from 'vue';
import { type ErrorData, toErrorData } from '../../api/errors.ts';
import { call } from '../connection/engine.ts';

export interface Composer {
  text: string;
  sending: boolean;
  error: ErrorData | null;
}

/** Each board's unsent message, which outlives its pane. */
export const useComposers = defineStore('composers', () => {
  const composers = new Map<string, Composer>();

  function of(boardId: string): Composer {
    const composer = composers.get(boardId) ?? reactive({ text: '', sending: false, error: null });
    composers.set(boardId, composer);
    return composer;
  }

  async function send(boardId: string): Promise<void> {
    const composer = of(boardId);
    const text = composer.text.trim();
    Object.assign(composer, { text: '', sending: true, error: null });
    try {
      await call('chat.send', { boardId, text });
    } catch (error) {
      composer.error = toErrorData(error);
      composer.text = [text, composer.text].filter(Boolean).join('\n');
    } finally {
      composer.sending = false;
    }
  }

  return { of, send };
});
