<script setup lang="ts">
import { Plus } from '@lucide/vue';
import { type Component, shallowRef } from 'vue';
import type { ErrorData } from '../../api/errors.ts';
import { t } from '../locales/i18n.ts';
import EmptyState from './EmptyState.vue';
import ErrorNotice from './ErrorNotice.vue';
import PromptDialog from './PromptDialog.vue';

/** Things that the user makes and names: the `list` slot at the side, and the open one in the default slot. */
defineProps<{
  kind: 'profiles' | 'skills';
  icon: Component;
  /** Undefined until they are loaded. */
  count: number | undefined;
  error: ErrorData | null;
  retry: () => void;
  create: (name: string) => Promise<unknown>;
}>();
const isNaming = shallowRef(false);
</script>

<template>
  <section class="pane" :aria-label="t(`pages.${kind}`)">
    <ErrorNotice :error :retry flush />
    <div v-if="count" class="split">
      <div class="sidebar">
        <div class="toolbar">
          <h2>{{ t(`pages.${kind}`) }}</h2>
          <button class="button quiet icon push" :title="t(`${kind}.new`)" @click="isNaming = true">
            <Plus />
          </button>
        </div>
        <nav class="scroll sidebar-list" :aria-label="t(`${kind}.list`)"><slot name="list" /></nav>
      </div>
      <slot />
    </div>
    <EmptyState v-else-if="count === 0" :icon :heading="t(`${kind}.empty`)" :text="t(`${kind}.newHelp`)">
      <button class="button primary" @click="isNaming = true"><Plus />{{ t(`${kind}.new`) }}</button>
    </EmptyState>
    <PromptDialog
      v-if="isNaming"
      :heading="t(`${kind}.new`)"
      :description="t(`${kind}.newHelp`)"
      :label="t('fleet.column.name')"
      :verb="t('memory.create')"
      :accept="create"
      @close="isNaming = false"
    />
  </section>
</template>
