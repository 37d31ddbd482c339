<script setup lang="ts">
import { BookOpen, Plus } from '@lucide/vue';
import { computed, shallowRef } from 'vue';
import type { Skill } from '../../api/memory-records.ts';
import { call, useEvent } from '../connection/engine.ts';
import { useQuery } from '../connection/use-query.ts';
import { useWatch } from '../connection/use-watch.ts';
import { useFleet } from '../fleet/fleet-store.ts';
import { t } from '../locales/i18n.ts';
import { encodeText } from '../memory/read-text.ts';
import EmptyState from '../shared/EmptyState.vue';
import ErrorNotice from '../shared/ErrorNotice.vue';
import PromptDialog from '../shared/PromptDialog.vue';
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

const isNaming = shallowRef(false);
async function create(name: string): Promise<void> {
  const known = skills.value?.find(({ path }) => nameOf(path) === nameOf(name).replace(/\.md$/i, ''));
  const data = encodeText(`# ${nameOf(name)}\n\n${t('skills.template')}\n`);
  chosen.value = (known ?? (await call('skills.save', { name, data }))).path;
}
</script>

<template>
  <section class="pane" :aria-label="t('pages.skills')">
    <ErrorNotice :error :retry="reload" flush />
    <div v-if="skills" class="split">
      <div class="sidebar">
        <div class="toolbar">
          <h2>{{ t('pages.skills') }}</h2>
          <button class="button quiet icon push" :title="t('skills.new')" @click="isNaming = true">
            <Plus />
          </button>
        </div>
        <nav class="scroll sidebar-list" :aria-label="t('skills.list')">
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
        </nav>
      </div>
      <SkillEditor v-if="current" :key="current.path" :skill="current" />
      <EmptyState v-else :icon="BookOpen" :heading="t('skills.empty')" :text="t('skills.newHelp')" />
    </div>
    <PromptDialog
      v-if="isNaming"
      :heading="t('skills.new')"
      :description="t('skills.newHelp')"
      :label="t('skills.name')"
      :verb="t('memory.create')"
      :accept="create"
      @close="isNaming = false"
    />
  </section>
</template>
