import { useDocumentVisibility, useIntervalFn } from '@vueuse/core';
import { defineStore } from 'pinia';
import { computed } from 'vue';
import { call, useEvent } from '../connection/engine.ts';
import { useQuery } from '../connection/use-query.ts';

/** Chat events come only from the open board, so the others are asked after. */
const POLL_MS = 5000;

export const useUnread = defineStore('unread', () => {
  const visibility = useDocumentVisibility();
  const { data, reload } = useQuery(
    () => call('chat.unread', {}),
    () => visibility.value === 'visible',
  );
  useIntervalFn(reload, POLL_MS);
  useEvent('chat.turn', ({ turn }) => {
    if (turn.state !== 'running') reload();
  });
  return { boardIds: computed(() => new Set(data.value)), reload };
});
