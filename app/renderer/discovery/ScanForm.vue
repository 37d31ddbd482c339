<script setup lang="ts">
import { ref } from 'vue';
import { MAX_SCAN_ADDRESSES } from '../../api/limits.ts';
import { call } from '../connection/engine.ts';
import { useAction } from '../connection/use-action.ts';
import { t } from '../locales/i18n.ts';
import BusyButton from '../shared/BusyButton.vue';
import ErrorNotice from '../shared/ErrorNotice.vue';
import NoticeBar from '../shared/NoticeBar.vue';

const range = ref('');
const found = ref<number | null>(null);
const scan = useAction(async () => {
  found.value = null;
  found.value = (await call('discovery.scan', { range: range.value })).length;
});
</script>

<template>
  <section class="stack">
    <h3>{{ t('scan.heading') }}</h3>
    <p class="muted">{{ t('scan.help', { count: MAX_SCAN_ADDRESSES }) }}</p>
    <div class="row">
      <input
        v-model="range"
        class="field grow"
        :aria-label="t('scan.range')"
        :placeholder="t('scan.example')"
        spellcheck="false"
      />
      <BusyButton :busy="scan.busy" :disabled="!range.trim()" @click="scan.run()">
        {{ t('scan.start') }}
      </BusyButton>
    </div>
    <ErrorNotice :error="scan.error" />
    <NoticeBar v-if="found !== null" :tone="found > 0 ? 'good' : 'info'">{{
      t('scan.found', { count: found })
    }}</NoticeBar>
  </section>
</template>
