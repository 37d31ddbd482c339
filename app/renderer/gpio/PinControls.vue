<script setup lang="ts">
import { ref } from 'vue';
import { MAX_PULSE_MS, MIN_PULSE_MS } from '../../api/limits.ts';
import type { Pin } from '../../api/records.ts';
import { t } from '../locales/i18n.ts';
import { formatLogTime } from '../shared/format.ts';
import { levelWord, modeWord, whoWord } from './pin-words.ts';
import PinSetup from './PinSetup.vue';
import type { ChangePin } from './use-pins.ts';

defineProps<{ pin: Pin; isMeasured: boolean; canSetUp: boolean; change: ChangePin }>();
const pulseLevel = ref<0 | 1>(1);
const pulseMs = ref(500);
</script>

<template>
  <div class="card" role="group" :aria-label="t('gpio.pin', { pin: pin.pin })">
    <div class="stack part">
      <div class="row">
        <h3 class="figure">{{ t('gpio.pin', { pin: pin.pin }) }}</h3>
        <span class="badge">{{ modeWord(pin) }}</span>
        <strong
          v-if="!pin.blocked"
          class="push figure"
          :class="pin.level === 1 ? 'accent' : 'muted'"
          role="status"
          >{{ levelWord(pin.level) }}</strong
        >
      </div>
      <p v-if="pin.blocked" class="muted">
        {{ t(pin.blocked === 'not-allowed' && !canSetUp ? 'gpio.fixedList' : `gpio.blocked.${pin.blocked}`) }}
      </p>
      <template v-else>
        <div class="row">
          <div class="segments grow">
            <button
              v-for="level in [1, 0] as const"
              :key="level"
              :aria-pressed="pin.mode === 'output' && pin.level === level"
              @click="change('gpio.set', { pin: pin.pin, level })"
            >
              {{ levelWord(level) }}
            </button>
            <button
              v-if="!isMeasured && pin.mode !== 'output'"
              :title="t('gpio.readHelp')"
              @click="change('gpio.set', { pin: pin.pin, level: null })"
            >
              {{ t('gpio.read') }}
            </button>
            <button
              v-else
              :title="t('gpio.releaseHelp')"
              :aria-pressed="pin.mode === 'input'"
              @click="change('gpio.set', { pin: pin.pin, level: null })"
            >
              {{ t('gpio.mode.input') }}
            </button>
          </div>
          <button v-if="canSetUp" class="button" @click="change('gpio.toggle', { pin: pin.pin })">
            {{ t('gpio.toggle') }}
          </button>
        </div>
        <form
          v-if="canSetUp"
          class="row"
          @submit.prevent="change('gpio.pulse', { pin: pin.pin, level: pulseLevel, ms: pulseMs })"
        >
          <select v-model="pulseLevel" class="field level" :aria-label="t('gpio.pulseLevel')">
            <option v-for="level in [1, 0] as const" :key="level" :value="level">
              {{ levelWord(level) }}
            </option>
          </select>
          <input
            v-model="pulseMs"
            class="field grow"
            type="number"
            required
            :min="MIN_PULSE_MS"
            :max="MAX_PULSE_MS"
            :aria-label="t('gpio.pulseLength')"
          />
          <span class="muted figure">{{ t('gpio.ms') }}</span>
          <button class="button" :title="t('gpio.pulseHelp')">{{ t('gpio.pulse') }}</button>
        </form>
        <p v-if="pin.changed" class="small muted">
          {{ t('gpio.changed', { by: whoWord(pin.changed.by), when: formatLogTime(pin.changed.at) }) }}
        </p>
      </template>
    </div>
    <PinSetup v-if="canSetUp && !pin.blocked" :key="pin.pin" :pin :change class="part setup" />
  </div>
</template>

<style scoped>
.part {
  gap: 10px;
  padding: var(--space-3);
}
.setup {
  border-top: var(--border);
}
.segments button {
  flex: auto;
  height: 24px;
  text-align: center;
}
.level {
  flex: none;
}
input::-webkit-inner-spin-button {
  display: none;
}
</style>
