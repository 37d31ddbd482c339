<script setup lang="ts">
import type { Pin } from '../../api/records.ts';
import { t } from '../locales/i18n.ts';
import { MISSING } from '../shared/format.ts';

defineProps<{ pin: Pin; isMeasured: boolean }>();
const emit = defineEmits<{ set: [level: 0 | 1 | null] }>();
</script>

<template>
  <div
    class="card stack pin"
    :class="{ driven: pin.mode === 'output' }"
    role="group"
    :aria-label="t('gpio.pin', { pin: pin.pin })"
  >
    <div class="row">
      <strong class="figure">{{ t('gpio.pin', { pin: pin.pin }) }}</strong>
      <span class="small muted clip">{{
        t(isMeasured || pin.mode !== 'unset' ? `gpio.mode.${pin.mode}` : 'gpio.unknown')
      }}</span>
      <span
        class="row small push figure level"
        :class="pin.level === 1 ? 'high good' : 'muted'"
        role="status"
        aria-live="off"
      >
        {{ pin.level === null ? MISSING : t(pin.level === 1 ? 'gpio.high' : 'gpio.low') }}
      </span>
    </div>
    <div class="segments">
      <button :aria-pressed="pin.mode === 'output' && pin.level === 1" @click="emit('set', 1)">
        {{ t('gpio.high') }}
      </button>
      <button :aria-pressed="pin.mode === 'output' && pin.level === 0" @click="emit('set', 0)">
        {{ t('gpio.low') }}
      </button>
      <button
        v-if="!isMeasured && pin.mode !== 'output'"
        :title="t('gpio.readHelp')"
        @click="emit('set', null)"
      >
        {{ t('gpio.read') }}
      </button>
      <button
        v-else
        :title="t('gpio.releaseHelp')"
        :disabled="pin.mode !== 'output'"
        @click="emit('set', null)"
      >
        {{ t('gpio.release') }}
      </button>
    </div>
  </div>
</template>

<style scoped>
.pin {
  padding: var(--space-2) 10px 10px;
}
.driven {
  border-color: var(--accent);
}
.segments button {
  flex: 1;
  text-align: center;
}
.level {
  flex: none;
  gap: 5px;
}
.level::before {
  content: '';
  box-sizing: border-box;
  width: 9px;
  height: 9px;
  border: 1.5px solid;
  border-radius: 50%;
}
.high {
  font-weight: 600;
}
.high::before {
  background: currentcolor;
}
</style>
