<script setup lang="ts">
import { ref, watch } from 'vue';
import type { Pin } from '../../api/records.ts';
import { t } from '../locales/i18n.ts';
import { levelWord } from './pin-words.ts';
import type { ChangePin } from './use-pins.ts';

const props = defineProps<{ pin: Pin; change: ChangePin }>();

// Apart from the pin, which is measured anew every second while the user types.
const label = ref('');
watch(
  () => props.pin.label,
  (saved) => (label.value = saved ?? ''),
  { immediate: true },
);
</script>

<template>
  <div class="stack">
    <label class="stack item">
      <span class="small muted">{{ t('gpio.label') }}</span>
      <input
        v-model="label"
        class="field"
        :placeholder="t('gpio.labelExample')"
        @change="change('gpio.configure', { pin: pin.pin, label })"
      />
    </label>
    <div class="stack item" role="group" :aria-label="t('gpio.pull')">
      <span class="small muted">{{ t('gpio.pull') }}</span>
      <div class="segments">
        <button
          v-for="pull in [null, 'up', 'down'] as const"
          :key="String(pull)"
          :aria-pressed="(pin.pull ?? null) === pull"
          @click="change('gpio.configure', { pin: pin.pin, pull })"
        >
          {{ t(`gpio.pulls.${pull ?? 'none'}`) }}
        </button>
      </div>
    </div>
    <div class="stack item" role="group" :aria-label="t('gpio.atBoot')">
      <span class="small muted">{{ t('gpio.atBoot') }}</span>
      <div class="segments">
        <button
          v-for="atBoot in [null, 1, 0] as const"
          :key="String(atBoot)"
          :aria-pressed="(pin.atBoot ?? null) === atBoot"
          @click="change('gpio.configure', { pin: pin.pin, atBoot })"
        >
          {{
            atBoot === null
              ? t('gpio.undriven')
              : t('gpio.starts', { level: levelWord(atBoot).toLowerCase() })
          }}
        </button>
      </div>
    </div>
  </div>
</template>

<style scoped>
.item {
  gap: 2px;
}
.segments button {
  flex: auto;
  padding: 0;
  text-align: center;
}
</style>
