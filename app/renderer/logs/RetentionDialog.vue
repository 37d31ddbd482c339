<script setup lang="ts">
import { reactive, watch } from 'vue';
import { MAX_RETENTION } from '../../api/limits.ts';
import { call } from '../connection/engine.ts';
import { useAction } from '../connection/use-action.ts';
import { useQuery } from '../connection/use-query.ts';
import { t } from '../locales/i18n.ts';
import BusyButton from '../shared/BusyButton.vue';
import ErrorNotice from '../shared/ErrorNotice.vue';
import { formatBytes } from '../shared/format.ts';
import ModalDialog from '../shared/ModalDialog.vue';

const emit = defineEmits<{ close: [] }>();
const { data, error } = useQuery(() => call('logs.retention', {}));
const wanted = reactive({ days: 0, megabytes: 0 });
watch(data, (stored) => stored && Object.assign(wanted, { days: stored.days, megabytes: stored.megabytes }));
const save = useAction(() => call('logs.retention', { ...wanted }).then(() => emit('close')));
</script>

<template>
  <ModalDialog
    :heading="t('logs.retention.heading')"
    :description="t('logs.retention.help')"
    @close="emit('close')"
    @submit="save.run()"
  >
    <template v-if="data">
      <label v-for="(max, name) in MAX_RETENTION" :key="name" class="row">
        <span class="grow">{{ t(`logs.retention.${name}`) }}</span>
        <input v-model.number="wanted[name]" class="field amount" type="number" min="1" :max required />
      </label>
      <p class="muted">{{ t('logs.retention.used', { size: formatBytes(data.usedBytes) }) }}</p>
    </template>
    <ErrorNotice :error="error ?? save.error" />
    <template #actions>
      <BusyButton class="primary" :busy="save.busy" :disabled="!data">{{ t('common.save') }}</BusyButton>
    </template>
  </ModalDialog>
</template>

<style scoped>
.amount {
  width: 110px;
}
</style>
