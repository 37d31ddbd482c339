<script setup lang="ts">
import { Usb } from '@lucide/vue';
import { computed, reactive } from 'vue';
import { t } from '../locales/i18n.ts';
import NoticeBar from '../shared/NoticeBar.vue';
import { useApp } from '../shell/app-store.ts';
import { usePorts } from '../usb/use-ports.ts';

const app = useApp();
const { data: listing } = usePorts();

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
