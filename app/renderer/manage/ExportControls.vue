<script setup lang="ts">
import { Download } from '@lucide/vue';
import { ref, shallowRef } from 'vue';
import { call } from '../connection/engine.ts';
import { useAction } from '../connection/use-action.ts';
import { t } from '../locales/i18n.ts';
import { download } from '../shared/download.ts';
import ErrorNotice from '../shared/ErrorNotice.vue';
import NoticeBar from '../shared/NoticeBar.vue';

const props = defineProps<{ boardIds: string[] }>();
const gatewayTokens = ref(false);
const remarks = shallowRef<string[]>([]);

const save = useAction(async () => {
  const result = await call('roster.export', {
    boardIds: [...props.boardIds],
    gatewayTokens: gatewayTokens.value,
  });
  remarks.value = result.remarks;
  download('boards.csv', result.csv, 'text/csv');
});
</script>

<template>
  <div class="row">
    <label class="row grow"><input v-model="gatewayTokens" type="checkbox" />{{ t('roster.tokens') }}</label>
    <button type="button" class="button" :aria-disabled="save.busy" @click="save.run()">
      <Download />{{ t('roster.export') }}
    </button>
  </div>
  <NoticeBar v-for="remark in remarks" :key="remark" tone="warning">{{ remark }}</NoticeBar>
  <ErrorNotice :error="save.error" />
</template>
