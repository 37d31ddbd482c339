import { useLocalStorage } from '@vueuse/core';
import { defineStore } from 'pinia';
import { reactive, watchEffect } from 'vue';
import { type ErrorData, toErrorData } from '../../api/errors.ts';
import { call, useEvent } from '../connection/engine.ts';
import { useFleet } from '../fleet/fleet-store.ts';
import { useApp } from '../shell/app-store.ts';

export interface Composer {
  text: string;
  sending: boolean;
  error: ErrorData | null;
  /** Sends the draft, or `again` and leaves the draft be. */
  send: (again?: string) => Promise<void>;
}

/** Each conversation's unsent message, which outlives its pane and the window. */
export const useComposers = defineStore('composers', () => {
  const [app, fleet] = [useApp(), useFleet()];
  const composers = new Map<string, Composer>();
  /** By `BOARD/CHAT`. */
  const drafts = useLocalStorage<Record<string, string>>('drafts', {});
  /** The turns that are on their way and not yet in a conversation. A failure hands their text back. */
  const unrecorded = new Set<string>();
  useEvent('chat.turn', ({ turn }) => unrecorded.delete(turn.id));

  function keepDrafts(isKept: (key: string) => boolean): void {
    const kept = Object.entries(drafts.value).filter(([key]) => isKept(key));
    if (kept.length < Object.keys(drafts.value).length) drafts.value = Object.fromEntries(kept);
  }
  // A board's drafts go with it, as the demo's do with the demo.
  watchEffect(() => {
    if (app.info?.demo === false && fleet.isLoaded)
      keepDrafts((key) => fleet.byId.has(key.split('/')[0] ?? ''));
  });

  function create(boardId: string, chatId: string): Composer {
    const key = `${boardId}/${chatId}`;
    const composer: Composer = reactive({
      get text() {
        return drafts.value[key] ?? '';
      },
      set text(text) {
        if (text === '') keepDrafts((other) => other !== key);
        else drafts.value[key] = text;
      },
      sending: false,
      error: null,
      async send(again?: string): Promise<void> {
        const [text, turnId] = [again ?? composer.text.trim(), crypto.randomUUID()];
        Object.assign(composer, { sending: true, error: null });
        if (again === undefined) {
          composer.text = '';
          unrecorded.add(turnId);
        }
        try {
          await call('chat.send', { boardId, chatId, turnId, text });
        } catch (error) {
          composer.error = toErrorData(error);
          if (unrecorded.has(turnId)) composer.text = [text, composer.text].filter(Boolean).join('\n');
        } finally {
          unrecorded.delete(turnId);
          composer.sending = false;
        }
      },
    });
    composers.set(key, composer);
    return composer;
  }

  return {
    of: (boardId: string, chatId: string) => composers.get(`${boardId}/${chatId}`) ?? create(boardId, chatId),
  };
});
