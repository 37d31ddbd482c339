<script setup lang="ts">
import { call } from '../connection/engine.ts';
import { useAction } from '../connection/use-action.ts';
import { useQuery } from '../connection/use-query.ts';
import { t } from '../locales/i18n.ts';
import DeleteButton from '../shared/DeleteButton.vue';
import ErrorNotice from '../shared/ErrorNotice.vue';
import NoticeBar from '../shared/NoticeBar.vue';

const { data: copies, error, reload } = useQuery(() => call('data.setAside', {}));
const remove = useAction((name: string) => call('data.deleteSetAside', { name }).finally(reload));
</script>

<template>
  <NoticeBar v-if="copies?.length" tone="warning">
    {{ t('appData.notErased') }}
    <div v-for="{ name, path } in copies" :key="name" class="row copy">
      <span class="mono small grow">{{ path }}</span>
      <DeleteButton class="compact" @delete="remove.run(name)" />
    </div>
  </NoticeBar>
  <ErrorNotice :error="remove.error ?? error" />
</template>

<style scoped>
.copy {
  margin-top: var(--space-2);
  overflow-wrap: anywhere;
}
</style>
