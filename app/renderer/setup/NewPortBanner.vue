<script setup lang="ts">
import { Usb } from '@lucide/vue';
import { computed, reactive } from 'vue';
import { call, useEvent } from '../connection/engine.ts';
import { useQuery } from '../connection/use-query.ts';
import { t } from '../locales/i18n.ts';
import NoticeBar from '../shared/NoticeBar.vue';
import { useApp } from '../shell/app-store.ts';

const app = useApp();
const { data: listing, reload } = useQuery(() => call('usb.ports', {}));
useEvent('usb.changed', reload);

// No port is opened unasked, so any board that the fleet does not know may be a blank one.
const dismissed = reactive(new Set<string>());
const port = computed(() =>
  listing.value?.ports.find(
    ({ path, chip, memberId, job }) => chip && !memberId && !job && !dismissed.has(path),
  ),
);
</script>

<template>
  <NoticeBar v-if="port && !app.dialog" :icon="Usb" flush>
    {{ t('wizard.pluggedIn', { port: port.path }) }}
    <template #actions>
      <button class="button compact" @click="app.dialog = 'setup'">{{ t('wizard.heading') }}</button>
      <button class="button quiet compact" @click="dismissed.add(port.path)">
        {{ t('common.dismiss') }}
      </button>
    </template>
  </NoticeBar>
</template>
