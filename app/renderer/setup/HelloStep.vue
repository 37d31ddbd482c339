<script setup lang="ts">
import { localAdvice, t } from '../locales/i18n.ts';
import CheckList from '../manage/CheckList.vue';
import MarkdownText from '../shared/MarkdownText.vue';
import NoticeBar from '../shared/NoticeBar.vue';
import { useWizard } from './wizard-store.ts';

const wizard = useWizard();
</script>

<template>
  <NoticeBar v-if="wizard.reach" :tone="wizard.reach.cause ? 'warning' : 'good'">
    {{
      wizard.reach.message
        ? localAdvice(wizard.reach.message)
        : t('wizard.reached', { address: wizard.reach.address ?? '' })
    }}
  </NoticeBar>
  <section v-if="wizard.reply !== null" class="card card-row" :aria-label="t('wizard.reply')">
    <MarkdownText :text="wizard.reply" />
  </section>
  <CheckList v-else-if="wizard.diagnosis" :diagnosis="wizard.diagnosis" />
</template>
