<script setup lang="ts">
import { BellOff } from '@lucide/vue';
import { computed } from 'vue';
import { t } from '../locales/i18n.ts';
import EmptyState from '../shared/EmptyState.vue';
import ErrorNotice from '../shared/ErrorNotice.vue';
import LoadingState from '../shared/LoadingState.vue';
import AlertCard from './AlertCard.vue';
import { useAlerts } from './alerts-store.ts';

const alerts = useAlerts();
const sections = computed(() => ({
  open: alerts.open,
  earlier: alerts.all?.filter((alert) => !alerts.open.includes(alert)) ?? [],
}));
</script>

<template>
  <section class="pane" :aria-label="t('pages.alerts')">
    <ErrorNotice :error="alerts.error ?? alerts.dismiss.error" :retry="alerts.reload" flush />
    <div v-if="alerts.all?.length" class="scroll">
      <div class="page">
        <template v-for="(listed, name) in sections" :key="name">
          <section v-if="listed.length > 0" class="stack" :aria-label="t(`alerts.${name}`)">
            <h3>{{ t(`alerts.${name}`) }}</h3>
            <AlertCard
              v-for="alert in listed"
              :key="alert.id"
              :alert
              @dismiss="alerts.dismiss.run([alert.id])"
            />
          </section>
        </template>
      </div>
    </div>
    <EmptyState
      v-else-if="alerts.all"
      :icon="BellOff"
      :heading="t('alerts.empty')"
      :text="t('alerts.emptyHelp')"
    />
    <LoadingState v-else-if="!alerts.error" />
  </section>
</template>
