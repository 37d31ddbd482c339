<script setup lang="ts">
import { ref, shallowRef } from 'vue';
import type { FoundChat } from '../../api/flashing.ts';
import { call } from '../connection/engine.ts';
import { useAction } from '../connection/use-action.ts';
import { t } from '../locales/i18n.ts';
import ErrorNotice from '../shared/ErrorNotice.vue';

const props = defineProps<{ boardId: string; chats: FoundChat[] }>();
const ticked = ref<string[]>([]);
const allowed = shallowRef<string[]>([]);

const allow = useAction(async () => {
  const chats = props.chats.filter(({ chatId }) => ticked.value.includes(chatId));
  await call('flash.allowChats', { boardId: props.boardId, chats });
  allowed.value = chats.map(({ chatId }) => chatId);
});
</script>

<template>
  <p class="small muted">{{ t('flash.chats') }}</p>
  <label v-for="{ channel, chatId } in chats" :key="chatId" class="row">
    <input
      v-model="ticked"
      type="checkbox"
      :value="chatId"
      :disabled="allowed.includes(chatId)"
      :aria-disabled="allow.busy"
    />
    {{ t(`flash.channel.${channel}`) }}
    <span class="mono clip grow">{{ chatId }}</span>
    <span v-if="allowed.includes(chatId)" class="badge accent">{{ t('flash.allowed') }}</span>
  </label>
  <div class="row">
    <button
      type="button"
      class="button compact"
      :disabled="ticked.length === allowed.length"
      :aria-disabled="allow.busy"
      @click="allow.run()"
    >
      {{ t('flash.allow') }}
    </button>
  </div>
  <ErrorNotice :error="allow.error" />
</template>
