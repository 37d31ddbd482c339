<script setup lang="ts">
import { Wifi, WifiHigh, WifiLow } from '@lucide/vue';
import { computed } from 'vue';
import { t } from '../locales/i18n.ts';

const GOOD_DBM = -65;
const WEAK_DBM = -78;

const props = defineProps<{ rssi: number }>();
const isWeak = computed(() => props.rssi <= WEAK_DBM);
</script>

<template>
  <span
    class="row small figure signal"
    :class="isWeak ? 'warning' : 'muted'"
    :title="isWeak ? t('fleet.weakSignal') : undefined"
  >
    <component :is="isWeak ? WifiLow : rssi < GOOD_DBM ? WifiHigh : Wifi" />{{
      t('units.dbm', { value: rssi })
    }}
  </span>
</template>

<style scoped>
.signal {
  gap: 6px;
}
</style>
