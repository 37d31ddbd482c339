<script setup lang="ts">
import { Inbox } from '@lucide/vue';
import { whyUnavailable } from '../board/availability.ts';
import { call } from '../connection/engine.ts';
import { useAction } from '../connection/use-action.ts';
import { useQuery } from '../connection/use-query.ts';
import type { ShownBoard } from '../fleet/board-state.ts';
import { t } from '../locales/i18n.ts';
import ErrorNotice from '../shared/ErrorNotice.vue';
import { formatMoment } from '../shared/format.ts';
import NoticeBar from '../shared/NoticeBar.vue';

const props = defineProps<{ board: ShownBoard }>();
const boardId = props.board.id;

const {
  data: items,
  error,
  reload,
} = useQuery(
  () => call('inbox.list', { boardId }),
  () => props.board.capabilities.includes('inbox') && props.board.inboxSize,
);
const answer = useAction((id: string, approve: boolean) =>
  call('inbox.answer', { boardId, id, approve }).finally(reload),
);
</script>

<template>
  <section class="inbox" :aria-label="t('inbox.heading')">
    <NoticeBar v-if="whyUnavailable(board, 'inbox')" :icon="Inbox" flush>
      {{ t('inbox.waiting', { count: board.inboxSize }) }}. {{ whyUnavailable(board, 'inbox') }}
    </NoticeBar>
    <template v-else>
      <NoticeBar
        v-for="{ id, kind, text, at } in items"
        :key="id"
        :tone="kind === 'notice' ? 'info' : 'warning'"
        :icon="Inbox"
        flush
      >
        <p class="row">
          <strong>{{ t(`inbox.kind.${kind}`) }}</strong>
          <time v-if="at !== null" class="small muted">{{ formatMoment(at) }}</time>
        </p>
        <p class="verbatim">{{ text }}</p>
        <template #actions>
          <button class="button compact" :aria-disabled="answer.busy" @click="answer.run(id, false)">
            {{ t(kind === 'notice' ? 'common.dismiss' : 'inbox.decline') }}
          </button>
          <button
            v-if="kind !== 'notice'"
            class="button compact primary"
            :aria-disabled="answer.busy"
            @click="answer.run(id, true)"
          >
            {{ t('inbox.approve') }}
          </button>
        </template>
      </NoticeBar>
    </template>
    <ErrorNotice :error="answer.error ?? error" flush />
  </section>
</template>

<style scoped>
.inbox {
  flex: none;
  max-height: 36%;
  overflow-y: auto;
}
</style>
