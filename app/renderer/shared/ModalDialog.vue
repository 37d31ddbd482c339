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
  position: fixed;
  top: 18%;
  left: 50%;
  width: min(460px, 92vw);
  max-height: 74vh;
  padding: 20px;
  overflow-y: auto;
  outline: none;
  box-shadow: var(--shadow);
  translate: -50%;

  &.wide {
    top: 8%;
    width: min(860px, 92vw);
    max-height: 84vh;
  }
  form {
    gap: var(--space-3);
  }
  footer {
    margin-top: var(--space-2);
  }
}
.modal-heading {
  margin-bottom: calc(-1 * var(--space-2));
  font-size: var(--text-title);
}
</style>
