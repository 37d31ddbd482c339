<script setup lang="ts">
import { Usb } from '@lucide/vue';
import { t } from '../locales/i18n.ts';
import ErrorNotice from '../shared/ErrorNotice.vue';
import NoticeBar from '../shared/NoticeBar.vue';
import PortRow from './PortRow.vue';
import { usePorts } from './use-ports.ts';

const emit = defineEmits<{ open: [boardId: string] }>();
const { data: listing, error, reload } = usePorts();
</script>

<template>
  <ErrorNotice :error :retry="reload" />
  <NoticeBar v-if="listing?.problem" tone="warning">{{ listing.problem }}</NoticeBar>
  <ul v-else-if="listing" class="card" :aria-label="t('usb.ports')">
    <PortRow v-for="port in listing.ports" :key="port.path" :port @open="(id) => emit('open', id)" />
    <li v-if="listing.ports.length === 0" class="card-row muted"><Usb />{{ t('usb.none') }}</li>
  </ul>
</template>
