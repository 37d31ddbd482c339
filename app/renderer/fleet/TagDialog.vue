<script setup lang="ts">
import { X } from '@lucide/vue';
import { computed, ref } from 'vue';
import { call } from '../connection/engine.ts';
import { useAction } from '../connection/use-action.ts';
import { t } from '../locales/i18n.ts';
import ErrorNotice from '../shared/ErrorNotice.vue';
import ModalDialog from '../shared/ModalDialog.vue';
import { countTags } from './arrange.ts';
import type { ShownBoard } from './board-state.ts';

const props = defineProps<{ boards: ShownBoard[] }>();
const emit = defineEmits<{ close: [] }>();

const text = ref('');
const typed = computed(() => text.value.match(/[^\s,，、]+/g) ?? []);
const change = useAction(async (add: string[], remove: string[]) => {
  await call('fleet.tag', { boardIds: props.boards.map(({ id }) => id), add, remove });
  if (add.length > 0) text.value = '';
});
</script>

<template>
  <ModalDialog
    :heading="t('tags.heading', { count: boards.length })"
    :description="t('tags.help')"
    @close="emit('close')"
    @submit="change.run(typed, [])"
  >
    <div class="row">
      <input
        v-model="text"
        class="field grow"
        :aria-label="t('tags.new')"
        :placeholder="t('tags.new')"
        spellcheck="false"
      />
      <button class="button primary" :disabled="typed.length === 0">{{ t('tags.add') }}</button>
    </div>
    <ErrorNotice :error="change.error" />
    <ul class="row tags">
      <li v-for="[tag, count] in countTags(boards)" :key="tag" class="badge">
        {{ tag }}
        <span v-if="count < boards.length" class="muted">{{
          t('tags.some', { shown: count, count: boards.length })
        }}</span>
        <button
          type="button"
          class="button quiet compact icon"
          :title="t('tags.remove', { tag })"
          @click="change.run([], [tag])"
        >
          <X />
        </button>
      </li>
    </ul>
  </ModalDialog>
</template>

<style scoped>
.tags {
  flex-wrap: wrap;
}
.badge {
  padding: 0 0 0 10px;
  border-radius: 11px;
  font-size: var(--text-small);
}
</style>
