<script setup lang="ts">
import { Check, Settings2 } from '@lucide/vue';
import { computed, shallowRef } from 'vue';
import { whyUnavailable } from '../board/availability.ts';
import { call, useBoardEvent } from '../connection/engine.ts';
import { useAction } from '../connection/use-action.ts';
import { useQuery } from '../connection/use-query.ts';
import type { ShownBoard } from '../fleet/board-state.ts';
import { t } from '../locales/i18n.ts';
import BusyButton from '../shared/BusyButton.vue';
import EmptyState from '../shared/EmptyState.vue';
import ErrorNotice from '../shared/ErrorNotice.vue';
import LoadingState from '../shared/LoadingState.vue';
import { useSettingEdits } from './edits-store.ts';
import { groupSettings } from './groups.ts';
import SettingRow from './SettingRow.vue';

const props = defineProps<{ board: ShownBoard }>();
const boardId = props.board.id;

const unavailable = computed(() => whyUnavailable(props.board, 'settings'));
const {
  data: settings,
  error,
  reload,
} = useQuery(
  () => call('settings.get', { boardId }),
  () => !unavailable.value,
);
useBoardEvent('settings.changed', boardId, reload);

const edits = useSettingEdits().of(boardId);
const isSaved = shallowRef(false);

const save = useAction(async () => {
  const values = Object.fromEntries(edits);
  settings.value = await call('settings.set', { boardId, values });
  for (const [key, value] of edits) if (values[key] === value) edits.delete(key);
  isSaved.value = true;
});

/** A refusal begins with the key at fault. */
function isRefused(key: string): boolean {
  return edits.has(key) && save.error?.message.startsWith(`${key} `) === true;
}

function edit(key: string, value: string | undefined): void {
  isSaved.value = false;
  if (value === undefined) edits.delete(key);
  else edits.set(key, value);
}
</script>

<template>
  <EmptyState v-if="unavailable" :icon="Settings2" :heading="t('settings.unavailable')" :text="unavailable" />
  <ErrorNotice v-else-if="error" :error :retry="reload" flush />
  <form v-else-if="settings" class="pane" @submit.prevent="save.run()">
    <div class="scroll">
      <div class="page">
        <section
          v-for="{ group, settings: members } in groupSettings(settings)"
          :key="group"
          class="stack"
          :aria-label="t(`settings.group.${group}`)"
        >
          <h3>{{ t(`settings.group.${group}`) }}</h3>
          <div class="card">
            <SettingRow
              v-for="setting in members"
              :key="setting.key"
              :setting
              :edit="edits.get(setting.key)"
              :refused="isRefused(setting.key)"
              @edit="edit(setting.key, $event)"
            />
          </div>
        </section>
      </div>
    </div>
    <ErrorNotice v-if="edits.size > 0" :error="save.error" :lead="t('settings.notSaved')" flush />
    <footer class="toolbar">
      <p class="row grow muted" role="status">
        <template v-if="edits.size > 0">{{ t('settings.changes', { count: edits.size }) }}</template>
        <template v-else-if="isSaved"><Check class="good" />{{ t('settings.saved') }}</template>
        <span v-else class="small">{{ t('settings.help') }}</span>
      </p>
      <button v-if="edits.size > 0" type="button" class="button quiet" @click="edits.clear()">
        {{ t('common.discard') }}
      </button>
      <BusyButton class="primary" :busy="save.busy" :disabled="edits.size === 0">{{
        t('common.save')
      }}</BusyButton>
    </footer>
  </form>
  <LoadingState v-else />
</template>

<style scoped>
footer {
  border-top: var(--border);
  border-bottom: 0;
}
</style>
