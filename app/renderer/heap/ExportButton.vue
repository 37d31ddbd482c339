<script setup lang="ts">
import { Download } from '@lucide/vue';
import { watchEffect } from 'vue';
import type { ErrorData } from '../../api/errors.ts';
import { call } from '../connection/engine.ts';
import { useAction } from '../connection/use-action.ts';
import { t } from '../locales/i18n.ts';
import { download } from '../shared/download.ts';
import type { Span } from '../../api/heap-comparison.ts';

const props = defineProps<{ boardIds: string[]; span: Span }>();
const error = defineModel<ErrorData | null>('error', { required: true });

const save = useAction(async () => {
  const [from, to] = props.span;
  const text = await call('heap.export', { boardIds: [...props.boardIds], from, to });
  download(`heap-${new Date(to).toISOString().slice(0, 10)}.csv`, text, 'text/csv');
});
watchEffect(() => (error.value = save.error));
</script>

<template>
  <button
    type="button"
    class="button quiet icon"
    :title="t('heap.export')"
    :aria-disabled="save.busy"
    @click="save.run()"
  >
    <Download />
  </button>
</template>
