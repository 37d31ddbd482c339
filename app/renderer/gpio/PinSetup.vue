<script setup lang="ts">
import { ref, watch } from 'vue';
import type { Pin } from '../../api/records.ts';
import { t } from '../locales/i18n.ts';
import SegmentedChoice from '../shared/SegmentedChoice.vue';
import { levelWord } from './pin-words.ts';
import type { ChangePin } from './use-pins.ts';

const PULLS = [null, 'up', 'down'] as const;
const BOOT_LEVELS = [null, 1, 0] as const;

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
    <div class="stack item">
      <span class="small muted">{{ t('gpio.pull') }}</span>
      <SegmentedChoice
        v-slot="{ choice }"
        :model-value="pin.pull ?? null"
        :choices="PULLS"
        :aria-label="t('gpio.pull')"
        @update:model-value="change('gpio.configure', { pin: pin.pin, pull: $event })"
      >
        {{ t(`gpio.pulls.${choice ?? 'none'}`) }}
      </SegmentedChoice>
    </div>
    <div class="stack item">
      <span class="small muted">{{ t('gpio.atBoot') }}</span>
      <SegmentedChoice
        v-slot="{ choice }"
        :model-value="pin.atBoot ?? null"
        :choices="BOOT_LEVELS"
        :aria-label="t('gpio.atBoot')"
        @update:model-value="change('gpio.configure', { pin: pin.pin, atBoot: $event })"
      >
        {{
          choice === null ? t('gpio.undriven') : t('gpio.starts', { level: levelWord(choice).toLowerCase() })
        }}
      </SegmentedChoice>
    </div>
  </div>
</template>

<style scoped>
.item {
  gap: 2px;
}
.segments :deep(button) {
  flex: auto;
  padding: 0;
  text-align: center;
}
</style>
