<script setup lang="ts">
import { ref } from 'vue';
import { useAction } from '../connection/use-action.ts';
import BusyButton from './BusyButton.vue';
import ErrorNotice from './ErrorNotice.vue';
import ModalDialog from './ModalDialog.vue';

const props = defineProps<{
  heading: string;
  description: string;
  label: string;
  verb: string;
  initial?: string;
  example?: string;
  /** The dialog closes once this succeeds, and otherwise shows why it did not. */
  accept: (text: string) => Promise<unknown> | undefined;
}>();
const emit = defineEmits<{ close: [] }>();

const text = ref(props.initial ?? '');
const submit = useAction(async () => {
  await props.accept(text.value.trim());
  emit('close');
});
</script>

<template>
  <ModalDialog :heading :description @close="emit('close')" @submit="submit.run()">
    <input v-model="text" class="field" :aria-label="label" :placeholder="example" spellcheck="false" />
    <ErrorNotice :error="submit.error" />
    <template #actions>
      <BusyButton class="primary" :busy="submit.busy" :disabled="!text.trim()">
        {{ verb }}
      </BusyButton>
    </template>
  </ModalDialog>
</template>
