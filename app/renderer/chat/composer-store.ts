import { defineStore } from 'pinia';
import { reactive } from 'vue';
import { type ErrorData, toErrorData } from '../../api/errors.ts';
import { call, useEvent } from '../connection/engine.ts';

export interface Composer {
  text: string;
  sending: boolean;
  error: ErrorData | null;
}

/** Each board's unsent message, which outlives its pane. */
export const useComposers = defineStore('composers', () => {
  const composers = new Map<string, Composer>();
  /** By board, the message that is on its way and not yet in the conversation. A failure hands it back. */
  const unrecorded = new Map<string, string>();

  useEvent('chat.turn', ({ boardId, turn }) => {
    if (unrecorded.get(boardId) === turn.text) unrecorded.delete(boardId);
  });

  function of(boardId: string): Composer {
    const composer = composers.get(boardId) ?? reactive({ text: '', sending: false, error: null });
    composers.set(boardId, composer);
    return composer;
  }

  async function send(boardId: string): Promise<void> {
    const composer = of(boardId);
    const text = composer.text.trim();
    Object.assign(composer, { text: '', sending: true, error: null });
    unrecorded.set(boardId, text);
    try {
      await call('chat.send', { boardId, text });
    } catch (error) {
      composer.error = toErrorData(error);
      composer.text = [unrecorded.get(boardId), composer.text].filter(Boolean).join('\n');
    } finally {
      composer.sending = false;
    }
  }

  return { of, send };
});
