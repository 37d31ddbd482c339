<script setup lang="ts">
import { useThrottleFn } from '@vueuse/core';
import { computed, ref, shallowRef } from 'vue';
import type { Profile } from '../../api/setup-records.ts';
import { call, useEvent } from '../connection/engine.ts';
import { useAction } from '../connection/use-action.ts';
import { useQuery } from '../connection/use-query.ts';
import { t } from '../locales/i18n.ts';
import BusyButton from '../shared/BusyButton.vue';
import DeleteButton from '../shared/DeleteButton.vue';
import ErrorNotice from '../shared/ErrorNotice.vue';
import ChangeList from './ChangeList.vue';
import SettingsEditor from './SettingsEditor.vue';

const DRIFT_EVERY_MS = 1000;

const props = defineProps<{ profile: Profile }>();
const { name } = props.profile;
const settings = shallowRef(props.profile.settings);
const personality = ref(props.profile.personality ?? '');
const skills = ref(props.profile.skills);

const { data: library } = useQuery(() => call('skills.list', {}));
const offered = computed(
  () => library.value?.filter(({ path, sha256 }) => sha256 ?? props.profile.skills.includes(path)) ?? [],
);
const { data: drift, error, reload } = useQuery(() => call('profiles.drift', { name }));
useEvent('setup.changed', useThrottleFn(reload, DRIFT_EVERY_MS, true));

const save = useAction(async () => {
  const before = props.profile.settings;
  // A secret that was not typed again is only its mask here.
  const changed = Object.keys({ ...before, ...settings.value }).filter(
    (key) => before[key] !== settings.value[key],
  );
  const saved = await call('profiles.save', {
    name,
    settings: Object.fromEntries(changed.map((key) => [key, settings.value[key] ?? null])),
    personality: personality.value.trim() ? personality.value : null,
    skills: [...skills.value],
  });
  settings.value = saved.settings;
});
const mend = useAction(async () => {
  const changes = await call('profiles.apply', {
    name,
    boardIds: drift.value?.map(({ boardId }) => boardId) ?? [],
  });
  const failure = changes.find((change) => change.error)?.error;
  if (failure) throw new Error(failure.message);
});
const remove = useAction(() => call('profiles.remove', { name }));
</script>

<template>
  <form class="page" @submit.prevent="save.run()">
    <div class="row">
      <h2 class="title grow clip">{{ name }}</h2>
      <DeleteButton @delete="remove.run()" />
      <BusyButton class="primary" :busy="save.busy">{{ t('common.save') }}</BusyButton>
    </div>
    <ErrorNotice :error="save.error ?? mend.error ?? remove.error ?? error" />
    <section class="stack">
      <div class="row">
        <h3 class="grow">
          {{ t('profiles.boards', { total: profile.boardIds.length, drifted: drift?.length ?? '…' }) }}
        </h3>
        <button
          v-if="drift?.length"
          type="button"
          class="button"
          :aria-disabled="mend.busy"
          @click="mend.run()"
        >
          {{ t('profiles.mend') }}
        </button>
      </div>
      <ChangeList v-if="drift?.length" :changes="drift" />
      <p v-else class="muted">{{ t('profiles.applyHelp') }}</p>
    </section>
    <section class="stack">
      <h3>{{ t('board.tab.settings') }}</h3>
      <SettingsEditor v-model="settings" />
    </section>
    <section class="stack">
      <h3>{{ t('profiles.personality') }}</h3>
      <textarea
        v-model="personality"
        class="field"
        :aria-label="t('profiles.personality')"
        :placeholder="t('profiles.personalityHelp')"
      />
    </section>
    <section class="stack">
      <h3>{{ t('pages.skills') }}</h3>
      <label v-for="{ path } in offered" :key="path" class="row mono"
        ><input v-model="skills" type="checkbox" :value="path" />{{ path }}</label
      >
      <p v-if="offered.length === 0" class="muted">{{ t('profiles.noSkills') }}</p>
    </section>
  </form>
</template>

<style scoped>
textarea.field {
  height: 140px;
  padding: var(--space-2);
  resize: vertical;
}
</style>
