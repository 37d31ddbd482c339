<script setup lang="ts">
import { Lightbulb } from '@lucide/vue';
import { call } from '../connection/engine.ts';
import { useAction } from '../connection/use-action.ts';
import { t } from '../locales/i18n.ts';

const props = defineProps<{ boardId: string }>();
const blink = useAction(() => call('board.blink', { boardId: props.boardId }));
</script>

<template>
  <button
    type="button"
    class="button"
    :class="{ destructive: blink.error }"
    :title="blink.error?.message ?? t('manage.blinkHelp')"
    @click="blink.run()"
  >
    <Lightbulb />{{ t(blink.error ? 'manage.blinkFailed' : 'manage.blink') }}
  </button>
</template>
