<script setup lang="ts">
import { call, useEvent } from '../connection/engine.ts';
import { useQuery } from '../connection/use-query.ts';
import { t } from '../locales/i18n.ts';
import NoticeBar from '../shared/NoticeBar.vue';
import { useApp } from '../shell/app-store.ts';
import { describeFault } from './describe-fault.ts';

const app = useApp();
const { data: fault } = useQuery(() => call('storage.fault', {}));
useEvent('storage.changed', (latest) => (fault.value = latest));
useEvent('app.switched', () => (fault.value = null));
</script>

<template>
  <NoticeBar v-if="fault" tone="danger" flush>
    <strong>{{ t(`errors.${fault.code}`) }}</strong> {{ describeFault(fault) }}
    {{ t(fault.code === 'database-damaged' ? 'storage.readOnly' : 'storage.carriesOn') }}
    <template v-if="fault.code === 'database-damaged'" #actions>
      <button class="button compact" @click="app.dialog = 'repairData'">{{ t('storage.repair') }}</button>
    </template>
  </NoticeBar>
</template>
