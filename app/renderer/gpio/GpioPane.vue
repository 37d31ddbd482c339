<script setup lang="ts">
import { CircuitBoard } from '@lucide/vue';
import { computed, shallowRef, watch } from 'vue';
import { whyUnavailable } from '../board/availability.ts';
import type { ShownBoard } from '../fleet/board-state.ts';
import { describeError, t } from '../locales/i18n.ts';
import EmptyState from '../shared/EmptyState.vue';
import ErrorNotice from '../shared/ErrorNotice.vue';
import LoadingState from '../shared/LoadingState.vue';
import BoardPicture from './BoardPicture.vue';
import PinControls from './PinControls.vue';
import { usePins } from './use-pins.ts';

const props = defineProps<{ board: ShownBoard }>();

const unavailable = computed(() => whyUnavailable(props.board, 'gpio'));
const { data: pins, error, change, changeError } = usePins(props.board.id, () => !unavailable.value);
const isMeasured = computed(() => props.board.capabilities.includes('gpio-levels'));

// Chosen once: were it to follow the pins, a click could land on another one than the user saw.
const chosen = shallowRef<number | null>(null);
watch(pins, (all) => {
  chosen.value ??=
    (
      all?.find(({ label, mode }) => label ?? mode !== 'unset') ??
      all?.find(({ blocked }) => !blocked) ??
      all?.[0]
    )?.pin ?? null;
});
const pin = computed(() => pins.value?.find(({ pin }) => pin === chosen.value));
</script>

<template>
  <!-- Levels that cannot be measured now are not shown at all. -->
  <EmptyState v-if="unavailable" :icon="CircuitBoard" :heading="t('gpio.unavailable')" :text="unavailable" />
  <EmptyState
    v-else-if="error"
    :icon="CircuitBoard"
    :heading="t('gpio.unavailable')"
    :text="describeError(error)"
  />
  <div v-else-if="pins && pin && chosen !== null" class="scroll">
    <div class="bench">
      <div class="stack"><BoardPicture v-model="chosen" :pins /></div>
      <div class="stack side">
        <PinControls :pin :is-measured :can-set-up="board.capabilities.includes('gpio-setup')" :change />
        <ErrorNotice :error="changeError" :lead="t('gpio.notSet')" />
        <p class="small muted">{{ t(isMeasured ? 'gpio.help' : 'gpio.helpUnmeasured') }}</p>
        <p class="small muted">{{ t('gpio.layout') }}</p>
      </div>
    </div>
  </div>
  <LoadingState v-else />
</template>

<style scoped>
.bench {
  display: grid;
  grid-template-columns: minmax(210px, 480px) minmax(252px, 280px);
  justify-content: center;
  gap: var(--space-3);
  padding: var(--space-3) var(--space-4);
}
.side {
  padding-top: 6px;
}
</style>
