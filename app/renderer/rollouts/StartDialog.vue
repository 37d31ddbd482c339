<script setup lang="ts">
import { computed, ref, watch } from 'vue';
import { DEFAULT_WATCH_SECONDS, MAX_WATCH_SECONDS, parseHours } from '../../api/rollouts.ts';
import { call } from '../connection/engine.ts';
import { useAction } from '../connection/use-action.ts';
import { useLibrary } from '../firmware/library.ts';
import { byName } from '../fleet/arrange.ts';
import type { ShownBoard } from '../fleet/board-state.ts';
import BoardChoices from '../fleet/BoardChoices.vue';
import { useFleet } from '../fleet/fleet-store.ts';
import { t } from '../locales/i18n.ts';
import BusyButton from '../shared/BusyButton.vue';
import ErrorNotice from '../shared/ErrorNotice.vue';
import ModalDialog from '../shared/ModalDialog.vue';
import NoticeBar from '../shared/NoticeBar.vue';
import { useApp } from '../shell/app-store.ts';
import { useRollouts } from './rollout-store.ts';

/** It opens either on an image or on a selection of boards, and asks for the other. */
const props = defineProps<{ sha256?: string; boards?: ShownBoard[] }>();
const emit = defineEmits<{ close: [] }>();

const rollouts = useRollouts();
const app = useApp();
const fleet = useFleet();
const library = useLibrary();
const images = computed(() => library.data.value ?? []);
const picked = ref(props.sha256);
const image = computed(() => images.value.find(({ sha256 }) => sha256 === picked.value) ?? images.value[0]);
const eligible = computed(() =>
  (props.boards ?? fleet.boards).filter(
    ({ adopted, kind, virtual }) => adopted && kind === 'managed' && (virtual || !image.value?.virtualOnly),
  ),
);
const boardIds = ref<string[]>([]);
watch(
  () => image.value?.sha256,
  () => (boardIds.value = eligible.value.toSorted(byName).map(({ id }) => id)),
);
const watchSeconds = ref<number | ''>('');
const span = ref('');
const hours = computed(() => (span.value.trim() === '' ? undefined : parseHours(span.value)));

const start = useAction(async () => {
  if (!image.value || hours.value === null) return;
  const { id } = await call('rollouts.start', {
    sha256: image.value.sha256,
    boardIds: [...boardIds.value],
    watchSeconds: watchSeconds.value === '' ? undefined : watchSeconds.value,
    hours: hours.value,
  });
  emit('close');
  rollouts.selectedId = id;
  app.page = 'updates';
});
</script>

<template>
  <ModalDialog
    :heading="
      image ? t('rollouts.start.heading', { version: image.version }) : t('rollouts.start.headingAny')
    "
    :description="t('rollouts.start.help')"
    @close="emit('close')"
    @submit="start.run()"
  >
    <ErrorNotice :error="library.error.value" :retry="library.reload" />
    <template v-if="image">
      <select
        v-if="!sha256"
        class="field"
        :value="image.sha256"
        :aria-label="t('rollouts.start.image')"
        @change="picked = ($event.target as HTMLSelectElement).value"
      >
        <option v-for="option in images" :key="option.sha256" :value="option.sha256">
          {{ option.version }} · {{ option.sha256.slice(0, 12) }}
        </option>
      </select>
      <BoardChoices
        :key="image.sha256"
        v-slot="{ board }"
        v-model="boardIds"
        :boards="eligible"
        :whole="boards && t('rollouts.start.selection')"
        :when-none="t('rollouts.start.noBoards')"
      >
        <span v-if="board.status !== 'online'" class="small muted">{{
          t(`fleet.status.${board.status}`)
        }}</span>
        <span class="mono muted">{{ board.version }}</span>
      </BoardChoices>
    </template>
    <NoticeBar v-else-if="library.data.value">{{ t('rollouts.start.noImages') }}</NoticeBar>
    <div class="row">
      <label class="stack grow">
        <span class="small muted">{{ t('rollouts.start.watch') }}</span>
        <input
          v-model="watchSeconds"
          class="field"
          type="number"
          min="0"
          :max="MAX_WATCH_SECONDS"
          :placeholder="String(DEFAULT_WATCH_SECONDS)"
        />
      </label>
      <label class="stack grow">
        <span class="small muted">{{ t('rollouts.start.hours') }}</span>
        <input
          v-model="span"
          class="field"
          :aria-invalid="hours === null"
          :placeholder="t('rollouts.start.anyTime')"
        />
      </label>
    </div>
    <NoticeBar tone="warning">{{ t('rollouts.outputs') }}</NoticeBar>
    <ErrorNotice :error="start.error" />
    <template #actions>
      <BusyButton class="primary" :busy="start.busy" :disabled="boardIds.length === 0 || hours === null">
        {{ t('rollouts.start.confirm', { count: boardIds.length }) }}
      </BusyButton>
    </template>
  </ModalDialog>
</template>

<style scoped>
label {
  gap: 2px;
}
</style>
