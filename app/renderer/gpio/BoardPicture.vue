<script setup lang="ts">
import { Lock } from '@lucide/vue';
import { computed } from 'vue';
import type { Pin } from '../../api/records.ts';
import { t } from '../locales/i18n.ts';
import { HEADERS } from './headers.ts';
import { levelWord, modeWord } from './pin-words.ts';

const props = defineProps<{ pins: Pin[] }>();
const chosen = defineModel<number>({ required: true });

const headers = computed(() =>
  HEADERS.map((header) => header.map((name) => ({ name, pin: props.pins.find(({ pin }) => pin === name) }))),
);

function describe(pin: Pin): string {
  const level = pin.level === null ? '' : levelWord(pin.level);
  return [t('gpio.pin', { pin: pin.pin }), pin.label, modeWord(pin), level].filter(Boolean).join(', ');
}
</script>

<template>
  <div class="picture" role="radiogroup" :aria-label="t('gpio.pins')">
    <div class="pcb">
      <div class="module" />
      <div class="socket" />
    </div>
    <div v-for="(header, side) in headers" :key="side" class="header" :class="{ left: side === 0 }">
      <template v-for="({ name, pin }, index) in header" :key="index">
        <label v-if="pin" class="place" :class="{ muted: pin.blocked }" :title="describe(pin)">
          <input
            v-model="chosen"
            class="unseen"
            type="radio"
            name="pin"
            :value="pin.pin"
            :aria-label="describe(pin)"
          />
          <span class="mono number">{{ name }}</span>
          <Lock v-if="pin.blocked" />
          <span
            v-else
            class="pad"
            :class="{ high: pin.level === 1, unread: pin.level === null, output: pin.mode === 'output' }"
          />
          <span
            v-if="pin.mode !== 'unset' || pin.level === 1"
            class="level"
            :class="pin.level === 1 ? 'accent' : 'muted'"
            >{{ levelWord(pin.level) }}</span
          >
          <span class="clip label">{{ pin.label }}</span>
        </label>
        <div v-else class="place muted" aria-hidden="true">
          <span class="mono number">{{ name }}</span><span class="pad power" />
        </div>
      </template>
    </div>
  </div>
  <ul class="row small muted legend">
    <li class="row"><span class="pad high" />{{ t('gpio.high') }}</li>
    <li class="row"><span class="pad" />{{ t('gpio.low') }}</li>
    <li class="row"><span class="pad output" />{{ t('gpio.mode.output') }}</li>
    <li class="row"><Lock />{{ t('gpio.isBlocked') }}</li>
  </ul>
</template>

<style scoped>
.picture {
  container-type: inline-size;
  position: relative;
  display: grid;
  grid-template-columns: repeat(2, minmax(0, 1fr));
  gap: 28px;
  padding: 26px 0 12px;
}
.pcb {
  position: absolute;
  inset: 6px calc(50% - 70px) 0;
  border: 1px solid var(--line-strong);
  border-radius: var(--radius-large);
  background: var(--sunken);
}
.module,
.socket {
  position: absolute;
  border: 1px solid var(--line-strong);
  border-radius: 3px;
}
.module {
  inset: -7px 34px auto;
  height: 22px;
  background: repeating-linear-gradient(90deg, var(--raised) 0 6px, var(--line-strong) 6px 8px);
}
.socket {
  inset: auto calc(50% - 14px) -5px;
  height: 14px;
  background: var(--raised);
}
.place {
  position: relative;
  display: flex;
  align-items: center;
  gap: 6px;
  height: 20px;
  padding: 0 var(--space-1);
  border-radius: 4px;
  font-size: var(--text-small);
}
.left .place {
  flex-direction: row-reverse;
}
label.place {
  cursor: pointer;

  &:hover {
    background: var(--hover);
  }
  &:has(:checked) {
    background: var(--accent-soft);
    box-shadow: 0 0 0 1px var(--accent);
  }
  &:has(:focus-visible) {
    outline: 2px solid var(--accent);
  }
}
.number {
  flex: none;
  width: 26px;
  text-align: right;
  white-space: nowrap;
}
.left .number {
  text-align: left;
}
.pad,
.lucide {
  flex: none;
  width: 12px;
  height: 12px;
}
.pad {
  border: 1.5px solid var(--muted);
  border-radius: 50%;

  &.output {
    border-radius: 2px;
  }
  &.high {
    border-color: var(--accent);
    background: var(--accent);
  }
  &.unread {
    border-style: dotted;
  }
  &.power {
    border: 4px solid transparent;
    background: var(--line-strong) padding-box;
  }
}
.place .pad {
  margin-right: var(--space-2);
}
.left .place .pad {
  margin: 0 0 0 var(--space-2);
}
.level {
  flex: none;
}
/* In a narrow picture the label needs the room, and the pad shows the level. */
@container (width < 400px) {
  .level:has(+ .label:not(:empty)) {
    display: none;
  }
}
.label {
  font-weight: 600;
}
.legend {
  justify-content: center;
  gap: var(--space-4);
  margin-top: var(--space-1);

  li {
    gap: 5px;
  }
}
</style>
