<script setup lang="ts">
import {
  DialogContent,
  DialogDescription,
  DialogOverlay,
  DialogPortal,
  DialogRoot,
  DialogTitle,
} from 'reka-ui';
import { t } from '../locales/i18n.ts';

defineProps<{ heading: string; description: string; wide?: boolean }>();
const emit = defineEmits<{ close: []; submit: [] }>();
</script>

<template>
  <DialogRoot open @update:open="emit('close')">
    <DialogPortal>
      <DialogOverlay class="modal-scrim" />
      <DialogContent class="modal card" :class="{ wide }">
        <form class="stack" @submit.prevent="emit('submit')">
          <DialogTitle class="modal-heading">{{ heading }}</DialogTitle>
          <DialogDescription class="muted">{{ description }}</DialogDescription>
          <slot />
          <footer class="row">
            <button type="button" class="button push" @click="emit('close')">
              {{ t($slots.actions ? 'common.cancel' : 'common.done') }}
            </button>
            <slot name="actions" />
          </footer>
        </form>
      </DialogContent>
    </DialogPortal>
  </DialogRoot>
</template>

<style>
.modal-scrim {
  position: fixed;
  inset: 0;
  background: var(--scrim);
}
.modal {
  /* A low window has no height to spare above it. */
  --top: clamp(48px, 50vh - 260px, 18vh);
  position: fixed;
  top: var(--top);
  left: 50%;
  width: min(460px, 92vw);
  max-height: calc(100vh - var(--top) - 24px);
  padding: 20px 20px 0;
  overflow-y: auto;
  scroll-padding-bottom: 64px;
  outline: none;
  box-shadow: var(--shadow);
  translate: -50%;

  &.wide {
    --top: clamp(48px, 50vh - 340px, 8vh);
    width: min(860px, 92vw);
  }
  form {
    gap: var(--space-3);
  }
  /* The buttons stay in sight while the rest scrolls. */
  footer {
    position: sticky;
    bottom: 0;
    margin: calc(-1 * var(--space-1)) -20px 0;
    padding: var(--space-3) 20px 20px;
    background: var(--surface);
  }
}
.modal-heading {
  margin-bottom: calc(-1 * var(--space-2));
  font-size: var(--text-title);
}
</style>
