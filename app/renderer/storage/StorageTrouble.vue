<script setup lang="ts">
import { DatabaseZap, HardDrive } from '@lucide/vue';
import { computed } from 'vue';
import type { ErrorData } from '../../api/errors.ts';
import { reloadAll } from '../connection/engine.ts';
import { t } from '../locales/i18n.ts';
import EmptyState from '../shared/EmptyState.vue';
import { useApp } from '../shell/app-store.ts';
import { describeFault } from './describe-fault.ts';

const { fault } = defineProps<{ fault: ErrorData }>();
const app = useApp();
const isDamaged = computed(() => fault.code === 'database-damaged');
const heading = computed(() => t(`errors.${fault.code}`).replace(/[.。]$/, ''));
</script>

<template>
  <div class="split trouble" role="alert">
    <EmptyState :icon="isDamaged ? DatabaseZap : HardDrive" :heading :text="describeFault(fault)">
      <p v-if="isDamaged">{{ t('storage.waysOut') }}</p>
      <div class="row ways">
        <template v-if="isDamaged">
          <button class="button primary" @click="app.dialog = 'repairData'">{{ t('storage.repair') }}</button>
          <button class="button" @click="app.dialog = 'restoreData'">{{ t('storage.restore') }}</button>
        </template>
        <button v-else class="button primary" @click="reloadAll()">{{ t('common.retry') }}</button>
      </div>
    </EmptyState>
  </div>
</template>

<style scoped>
.trouble {
  overflow-wrap: anywhere;
}
.ways {
  justify-content: center;
}
</style>
