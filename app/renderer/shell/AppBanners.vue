<script setup lang="ts">
import { FlaskConical, KeyRound, Unplug } from '@lucide/vue';
import { useLocalStorage } from '@vueuse/core';
import { connection } from '../connection/engine.ts';
import { t } from '../locales/i18n.ts';
import ErrorNotice from '../shared/ErrorNotice.vue';
import NewPortBanner from '../setup/NewPortBanner.vue';
import NoticeBar from '../shared/NoticeBar.vue';
import LossBanner from '../storage/LossBanner.vue';
import StorageBanner from '../storage/StorageBanner.vue';
import { useApp } from './app-store.ts';

const app = useApp();
const keyNoticeReadFor = useLocalStorage('keyNoticeReadFor', '');
</script>

<template>
  <StorageBanner />
  <LossBanner />
  <NewPortBanner />
  <NoticeBar v-if="connection === 'lost'" tone="danger" :icon="Unplug" flush>
    <strong>{{ t('shell.lost') }}</strong> {{ t('shell.lostHelp') }}
  </NoticeBar>
  <NoticeBar v-if="app.isDemo" tone="virtual" :icon="FlaskConical" flush>
    <strong>{{ t('demo.banner') }}</strong> {{ t('demo.bannerHelp') }}
    <template #actions>
      <button
        class="button compact"
        :aria-disabled="app.switchDemo.busy"
        @click="app.switchDemo.run('demo.leave')"
      >
        {{ t('demo.leave') }}
      </button>
    </template>
  </NoticeBar>
  <NoticeBar
    v-else-if="app.info?.secretStore === 'file' && keyNoticeReadFor !== app.info.dataFolder"
    :icon="KeyRound"
    flush
  >
    {{ t('shell.keyInFile', { folder: app.info.dataFolder }) }}
    <template #actions>
      <button class="button compact" @click="keyNoticeReadFor = app.info.dataFolder">
        {{ t('common.dismiss') }}
      </button>
    </template>
  </NoticeBar>
  <ErrorNotice :error="app.switchDemo.error" flush />
</template>
