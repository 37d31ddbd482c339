<script setup lang="ts">
import { X } from '@lucide/vue';
import { useLocalStorage } from '@vueuse/core';
import { computed } from 'vue';
import type { ShownBoard } from '../fleet/board-state.ts';
import { localAdvice, t } from '../locales/i18n.ts';
import NoticeBar from '../shared/NoticeBar.vue';

const props = defineProps<{ board: ShownBoard; tab: string }>();
const dismissed = useLocalStorage<string[]>('dismissedNotices', []);
const keyOf = (code: string): string => `${props.board.id}:${code}`;

// One at a time, so that they leave room for the tab. Missing files matter only beside the files.
const shown = computed(() => {
  const open = props.board.notices.filter(({ code }) => !dismissed.value.includes(keyOf(code)));
  return open.find(({ code }) => (code === 'partial-files') === (props.tab === 'memory'));
});
</script>

<template>
  <NoticeBar v-if="shown" :tone="shown.code === 'partial-files' ? 'info' : 'warning'" flush>
    <strong>{{ t(`stock.notice.${shown.code}`) }}</strong> {{ localAdvice(shown.message) }}
    <template v-if="shown.code !== 'partial-files'" #actions>
      <button
        class="button quiet compact icon"
        :title="t('common.dismiss')"
        @click="dismissed.push(keyOf(shown.code))"
      >
        <X />
      </button>
    </template>
  </NoticeBar>
</template>
