<script setup lang="ts">
import { CircuitBoard, Lock } from '@lucide/vue';
import { computed } from 'vue';
import { whyUnavailable } from '../board/availability.ts';
import type { ShownBoard } from '../fleet/board-state.ts';
import { t } from '../locales/i18n.ts';
import EmptyState from '../shared/EmptyState.vue';
import ErrorNotice from '../shared/ErrorNotice.vue';
import LoadingState from '../shared/LoadingState.vue';
import PinCard from './PinCard.vue';
import { usePins } from './use-pins.ts';

const props = defineProps<{ board: ShownBoard }>();

const unavailable = computed(() => whyUnavailable(props.board, 'gpio'));
const { data: pins, error, set, setError } = usePins(props.board.id, () => !unavailable.value);
const isMeasured = computed(() => props.board.capabilities.includes('gpio-levels'));
const usable = computed(() => pins.value?.filter(({ blocked }) => !blocked) ?? []);
const byReason = computed(() => Map.groupBy(pins.value ?? [], ({ blocked }) => blocked));
</script>

<template>
  <!-- Levels that cannot be measured now are not shown at all. -->
  <EmptyState
    v-if="unavailable || error"
    :icon="CircuitBoard"
    :heading="t('gpio.unavailable')"
    :text="unavailable ?? error?.message"
  />
  <template v-else-if="pins">
    <ErrorNotice :error="setError" :lead="t('gpio.notSet')" flush />
    <div class="scroll">
      <div class="page">
        <section v-if="usable.length > 0" class="stack">
          <p class="muted">{{ t(isMeasured ? 'gpio.help' : 'gpio.helpUnmeasured') }}</p>
          <div class="pins">
            <PinCard
              v-for="pin in usable"
              :key="pin.pin"
              :pin
              :is-measured
              @set="(level) => set(pin.pin, level)"
            />
          </div>
        </section>
        <section v-if="usable.length < pins.length" class="stack">
          <h3>{{ t('gpio.blockedPins') }}</h3>
          <div class="card">
            <template v-for="[reason, blocked] in byReason" :key="String(reason)">
              <div v-if="reason" class="card-row">
                <Lock class="muted" />
                <span class="mono numbers">{{ blocked.map(({ pin }) => pin).join(', ') }}</span>
                <span class="grow muted">{{
                  t(reason === 'not-allowed' && !isMeasured ? 'gpio.fixedList' : `gpio.blocked.${reason}`)
                }}</span>
              </div>
            </template>
          </div>
        </section>
      </div>
    </div>
  </template>
  <LoadingState v-else />
</template>

<style scoped>
.pins {
  display: grid;
  grid-template-columns: repeat(auto-fill, minmax(196px, 1fr));
  gap: var(--space-2);
}
.numbers {
  width: 36%;
}
</style>
