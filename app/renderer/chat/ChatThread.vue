<script setup lang="ts">
import { Lock, MessageSquare, RotateCcw } from '@lucide/vue';
import { computed, useTemplateRef } from 'vue';
import { whyUnavailable } from '../board/availability.ts';
import type { ShownBoard } from '../fleet/board-state.ts';
import { t } from '../locales/i18n.ts';
import EmptyState from '../shared/EmptyState.vue';
import ErrorNotice from '../shared/ErrorNotice.vue';
import LoadingState from '../shared/LoadingState.vue';
import { useApp } from '../shell/app-store.ts';
import ChatComposer from './ChatComposer.vue';
import ChatMessage from './ChatMessage.vue';
import ChatReply from './ChatReply.vue';
import { useComposers } from './composer-store.ts';
import type { ShownConversation } from './use-conversations.ts';
import { useHistory } from './use-history.ts';

const props = defineProps<{ board: ShownBoard; conversation: ShownConversation }>();
const isOwn = props.conversation.channel === 'app';

const app = useApp();
const { data, items, error, reload, showEarlier } = useHistory(props.board.id, () => props.conversation);
const runningTurnId = computed(
  () =>
    items.value.flatMap((item) =>
      item.kind === 'turn' && item.turn.state === 'running' ? item.turn.id : [],
    )[0] ?? null,
);
const outgoing = useComposers().of(props.board.id, props.conversation.chatId);
const unavailable = computed(() => whyUnavailable(props.board, 'chat'));
const scroller = useTemplateRef('scroller');
const composer = useTemplateRef('composer');
</script>

<template>
  <div class="pane">
    <ErrorNotice :error :retry="reload" flush />
    <div ref="scroller" class="scroll thread" role="log" tabindex="0" :aria-label="t('chat.messages')">
      <div v-if="items.length > 0" class="stack messages">
        <button v-if="data?.hasEarlier" class="button compact earlier" @click="showEarlier">
          {{ t('chat.earlier') }}
        </button>
        <template v-for="(item, index) in items" :key="item.kind === 'turn' ? item.turn.id : index">
          <template v-if="item.kind === 'turn'">
            <ChatMessage from="user" :text="item.turn.text" :at="item.turn.at" />
            <ChatReply :turn="item.turn" :is-out-of-reach="board.status !== 'online'">
              <button
                v-if="index === items.length - 1 && item.turn.state !== 'done'"
                class="button compact"
                :disabled="unavailable !== null"
                :aria-disabled="outgoing.sending"
                @click="outgoing.send(item.turn.text)"
              >
                <RotateCcw />{{ t('chat.retry') }}
              </button>
            </ChatReply>
          </template>
          <ChatMessage v-else :from="item.role" :text="item.text" :at="item.at" />
        </template>
      </div>
      <EmptyState
        v-else-if="data"
        :icon="MessageSquare"
        :heading="t('chat.empty')"
        :text="isOwn ? t(app.isDemo ? 'demo.chatHelp' : 'chat.emptyHelp') : undefined"
      >
        <button
          v-if="isOwn && app.isDemo"
          class="button suggestion"
          @click="composer?.propose(t('demo.suggestion'))"
        >
          {{ t('demo.suggestion') }}
        </button>
      </EmptyState>
      <LoadingState v-else-if="!error" />
    </div>
    <div v-if="isOwn" class="below">
      <ChatComposer
        ref="composer"
        :board-id="board.id"
        :running-turn-id
        :unavailable
        :chat-id="conversation.chatId"
        @sent="scroller?.scrollTo({ top: 0 })"
      />
    </div>
    <p v-else class="row small muted read-only"><Lock />{{ t('chat.readOnly') }}</p>
  </div>
</template>

<style scoped>
/* A reversed column scrolls from its end, so it follows a growing reply until the reader scrolls away. */
.thread {
  display: flex;
  flex-direction: column-reverse;
  scrollbar-gutter: stable;
}
/* The same gutter lines the composer up with the messages. */
.below {
  flex: none;
  overflow: hidden;
  scrollbar-gutter: stable;
}
.messages {
  flex: none;
  gap: var(--space-3);
  width: 100%;
  max-width: 792px;
  margin: 0 auto auto;
  padding: var(--space-2) var(--space-4);
}
.earlier {
  align-self: center;
}
.suggestion {
  max-width: 280px;
  height: auto;
  padding: var(--space-2) var(--space-3);
  font-weight: 400;
  white-space: normal;
  text-align: center;
}
.read-only {
  justify-content: center;
  padding: var(--space-3);
  border-top: var(--border);
}
</style>
