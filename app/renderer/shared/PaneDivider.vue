<script setup lang="ts">
import { clamp } from '@vueuse/core';

const KEY_STEP = 20;

const props = defineProps<{ min: number; max: number }>();
/** Of the pane before the divider, in pixels. */
const width = defineModel<number>({ required: true });

function resize(to: number): void {
  width.value = clamp(Math.round(to), props.min, props.max);
}

function drag({ target, pointerId, clientX, type }: PointerEvent): void {
  if (!(target instanceof Element)) return;
  if (type === 'pointerdown') target.setPointerCapture(pointerId);
  else if (target.hasPointerCapture(pointerId))
    resize(clientX - (target.previousElementSibling?.getBoundingClientRect().left ?? 0));
}
</script>

<template>
  <div
    class="divider"
    role="separator"
    tabindex="0"
    aria-orientation="vertical"
    :aria-valuenow="width"
    :aria-valuemin="min"
    :aria-valuemax="max"
    @pointerdown.prevent="drag"
    @pointermove="drag"
    @keydown.left="resize(width - KEY_STEP)"
    @keydown.right="resize(width + KEY_STEP)"
  />
</template>

<style scoped>
.divider {
  position: relative;
  flex: none;
  width: 1px;
  background: var(--line);
  cursor: col-resize;
  touch-action: none;
}
.divider::after {
  content: '';
  position: absolute;
  inset: 0 -4px 0 0;
}
.divider:hover {
  background: var(--accent);
}
</style>
