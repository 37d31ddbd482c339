<script setup lang="ts">
import { BookOpen } from '@lucide/vue';
import { computed, shallowRef } from 'vue';
import type { Skill } from '../../api/memory-records.ts';
import { call, useEvent } from '../connection/engine.ts';
import { useQuery } from '../connection/use-query.ts';
import { useWatch } from '../connection/use-watch.ts';
import { useFleet } from '../fleet/fleet-store.ts';
import { t } from '../locales/i18n.ts';
import { encodeText } from '../memory/read-text.ts';
import CollectionPage from '../shared/CollectionPage.vue';
import SkillEditor from './SkillEditor.vue';

const fleet = useFleet();
const { data: skills, error, reload } = useQuery(() => call('skills.list', {}));
useEvent('skills.changed', reload);
useEvent('files.changed', ({ paths }) => paths.some((path) => path.startsWith('skills/')) && reload());

useWatch(() => ({ boardIds: fleet.adopted.map(({ id }) => id) }));

const chosen = shallowRef<string>();
const current = computed(() => skills.value?.find(({ path }) => path === chosen.value) ?? skills.value?.[0]);
const nameOf = (path: string): string => path.replace(/^skills\/|\.md$/g, '');
const hasDrifted = ({ sha256, copies }: Skill): boolean =>
  new Set([sha256, ...copies.map((copy) => copy.sha256)].filter(Boolean)).size > 1;

async function create(name: string): Promise<void> {
  const known = skills.value?.find(({ path }) => nameOf(path) === nameOf(name).replace(/\.md$/i, ''));
  const data = encodeText(`# ${nameOf(name)}\n\n${t('skills.template')}\n`);
  chosen.value = (known ?? (await call('skills.save', { name, data }))).path;
}
</script>

<template>
  <CollectionPage kind="skills" :icon="BookOpen" :count="skills?.length" :error :retry="reload" :create>
    <template #list>
      <button
        v-for="skill in skills"
        :key="skill.path"
        class="sidebar-item"
        :aria-current="skill === current"
        @click="chosen = skill.path"
      >
        <span class="clip grow">{{ nameOf(skill.path) }}</span>
        <span v-if="hasDrifted(skill)" class="badge warning">{{ t('plan.copy.differs') }}</span>
        <span class="small muted figure">
          {{ skill.copies.filter((copy) => copy.sha256).length }}/{{ skill.copies.length }}
        </span>
      </button>
    </template>
    <SkillEditor v-if="current" :key="current.path" :skill="current" />
  </CollectionPage>
</template>
