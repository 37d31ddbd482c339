<script setup lang="ts">
import { call, useEvent } from '../connection/engine.ts';
import { useAction } from '../connection/use-action.ts';
import { useQuery } from '../connection/use-query.ts';
import { localAdvice, t } from '../locales/i18n.ts';
import NoticeBar from '../shared/NoticeBar.vue';
import ErrorNotice from '../shared/ErrorNotice.vue';

const props = defineProps<{ boardId: string }>();
const { data: queued, reload } = useQuery(async () =>
  (await call('settings.queued', {})).find(({ boardId }) => boardId === props.boardId),
);
useEvent('setup.changed', reload);
const resolve = useAction((keep: 'mine' | 'board') =>
  call('settings.resolve', { boardId: props.boardId, keep }),
);
</script>

<template>
  <NoticeBar v-if="queued" :tone="queued.problem ? 'warning' : 'info'" flush>
    {{ t('profiles.queued', { keys: queued.keys.join(', ') }) }} {{ localAdvice(queued.problem ?? '') }}
    <template #actions>
      <button v-if="queued.problem" class="button compact" @click="resolve.run('mine')">
        {{ t('profiles.sendAnyway') }}
      </button>
      <button class="button compact" @click="resolve.run('board')">{{ t('common.discard') }}</button>
    </template>
  </NoticeBar>
  <ErrorNotice :error="resolve.error" flush />
</template>
