<script setup lang="ts">
import { Layers } from '@lucide/vue';
import { computed, ref } from 'vue';
import { call, useEvent } from '../connection/engine.ts';
import { useQuery } from '../connection/use-query.ts';
import CollectionPage from '../shared/CollectionPage.vue';
import ProfileEditor from './ProfileEditor.vue';

const { data: profiles, error, reload } = useQuery(() => call('profiles.list', {}));
useEvent('setup.changed', reload);
const chosen = ref('');
const current = computed(
  () => profiles.value?.find(({ name }) => name === chosen.value) ?? profiles.value?.[0],
);

async function create(name: string): Promise<void> {
  chosen.value = (await call('profiles.save', { name, settings: {} })).name;
}
</script>

<template>
  <CollectionPage kind="profiles" :icon="Layers" :count="profiles?.length" :error :retry="reload" :create>
    <template #list>
      <button
        v-for="{ name, boardIds } in profiles"
        :key="name"
        class="sidebar-item"
        :aria-current="name === current?.name"
        @click="chosen = name"
      >
        <span class="clip">{{ name }}</span><span class="small muted push">{{ boardIds.length }}</span>
      </button>
    </template>
    <div v-if="current" class="scroll"><ProfileEditor :key="current.name" :profile="current" /></div>
  </CollectionPage>
</template>
