<script setup lang="ts">
import { Download } from '@lucide/vue';
import { call } from '../connection/engine.ts';
import { useQuery } from '../connection/use-query.ts';
import { t } from '../locales/i18n.ts';
import { download } from '../shared/download.ts';
import ErrorNotice from '../shared/ErrorNotice.vue';
import LoadingState from '../shared/LoadingState.vue';
import ModalDialog from '../shared/ModalDialog.vue';

const emit = defineEmits<{ close: [] }>();
const {
  data: text,
  error,
  reload,
} = useQuery(async () => `${JSON.stringify(await call('data.diagnostics', {}), null, 2)}\n`);

function save(): void {
  if (text.value !== null) download('mimifleet-diagnostics.json', text.value, 'application/json');
}
</script>

<template>
  <ModalDialog
    :heading="t('dialogs.diagnostics')"
    :description="t('appData.diagnosticsHelp')"
    wide
    @close="emit('close')"
    @submit="save"
  >
    <ErrorNotice :error :retry="reload" />
    <pre
      v-if="text !== null"
      class="small"
      role="region"
      tabindex="0"
      :aria-label="t('dialogs.diagnostics')"
      >{{ text }}</pre>
    <LoadingState v-else-if="!error" />
    <template #actions>
      <button class="button primary" :disabled="text === null">
        <Download />{{ t('appData.saveFile') }}
      </button>
    </template>
  </ModalDialog>
</template>

<style scoped>
pre {
  height: 52vh;
  margin: 0;
  padding: var(--space-3);
  overflow: auto;
  border-radius: var(--radius);
  background: var(--sunken);
}
</style>
