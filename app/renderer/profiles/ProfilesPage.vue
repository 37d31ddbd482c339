<script setup lang="ts">
import { Layers, Plus } from '@lucide/vue';
import { computed, ref } from 'vue';
import { call, useEvent } from '../connection/engine.ts';
import { useQuery } from '../connection/use-query.ts';
import { t } from '../locales/i18n.ts';
import EmptyState from '../shared/EmptyState.vue';
import ErrorNotice from '../shared/ErrorNotice.vue';
import PromptDialog from '../shared/PromptDialog.vue';
import ProfileEditor from './ProfileEditor.vue';

const { data: profiles, error, reload } = useQuery(() => call('profiles.list', {}));
useEvent('setup.changed', reload);
const chosen = ref('');
const current = computed(
  () => profiles.value?.find(({ name }) => name === chosen.value) ?? profiles.value?.[0],
);
const isAdding = ref(false);

async function add(name: string): Promise<void> {
  chosen.value = (await call('profiles.save', { name, settings: {} })).name;
}
</script>

<template>
  <section class="pane" :aria-label="t('pages.profiles')">
    <ErrorNotice :error :retry="reload" flush />
    <div v-if="current" class="split">
      <div class="sidebar">
        <div class="toolbar">
          <button class="button grow" @click="isAdding = true"><Plus />{{ t('profiles.add') }}</button>
        </div>
        <div class="sidebar-list scroll">
          <button
            v-for="{ name, boardIds } in profiles"
            :key="name"
            class="sidebar-item"
            :aria-current="name === current.name"
            @click="chosen = name"
          >
            <span class="clip">{{ name }}</span><span class="small muted push">{{ boardIds.length }}</span>
          </button>
        </div>
      </div>
      <div class="scroll"><ProfileEditor :key="current.name" :profile="current" /></div>
    </div>
    <EmptyState v-else-if="profiles" :icon="Layers" :heading="t('profiles.none')" :text="t('profiles.help')">
      <button class="button primary" @click="isAdding = true"><Plus />{{ t('profiles.add') }}</button>
    </EmptyState>
    <PromptDialog
      v-if="isAdding"
      :heading="t('profiles.add')"
      :description="t('profiles.help')"
      :label="t('fleet.column.name')"
      :verb="t('common.save')"
      :accept="add"
      @close="isAdding = false"
    />
  </section>
</template>
