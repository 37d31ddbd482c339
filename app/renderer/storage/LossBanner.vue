<script setup lang="ts">
import { call } from '../connection/engine.ts';
import { useAction } from '../connection/use-action.ts';
import { useQuery } from '../connection/use-query.ts';
import { t } from '../locales/i18n.ts';
import { formatDay, formatSecond } from '../shared/format.ts';
import NoticeBar from '../shared/NoticeBar.vue';

const { data: loss, reload } = useQuery(() => call('storage.loss', { audience: 'window' }));
const dismiss = useAction(() => call('storage.lossTold', { audience: 'window' }).finally(reload));
/** To the second, as a loss is mostly shorter than a minute. */
const timeOf = (at: number): string => `${formatDay(at)} ${formatSecond(at)}`;
</script>

<template>
  <NoticeBar v-if="loss" tone="warning" flush>
    <strong>{{
      loss.span
        ? t('storage.lostBetween', { from: timeOf(loss.span.from), to: timeOf(loss.span.to) })
        : t('storage.lost')
    }}</strong>
    {{ t('storage.lostHelp') }}
    <template #actions>
      <button class="button compact" @click="dismiss.run()">{{ t('common.dismiss') }}</button>
    </template>
  </NoticeBar>
</template>
