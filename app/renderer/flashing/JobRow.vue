<script setup lang="ts">
import { reactive } from 'vue';
import { t } from '../locales/i18n.ts';
import ErrorNotice from '../shared/ErrorNotice.vue';
import NoticeBar from '../shared/NoticeBar.vue';
import ChatApproval from './ChatApproval.vue';
import type { PortJob, Report } from './jobs-store.ts';

const props = defineProps<{ port: string; job: PortJob }>();
const typed = reactive<Record<string, string>>({});

function answer(): void {
  const { job } = props;
  if (job.state === 'asking')
    job.answer(Object.fromEntries(job.secrets.map(({ key }) => [key, typed[key] ?? ''])));
}

function summarise(report: Report): string {
  const facts = {
    version: 'version' in report ? report.version : '',
    ...('files' in report && { count: report.files }),
  };
  return t(`flash.result.${report.result}`, facts);
}
</script>

<template>
  <li class="stack job" :aria-label="port">
    <p class="row">
      <span class="mono clip grow">{{ port }}</span>
      <span v-if="job.state === 'running'" class="small muted">{{
        t(`flash.phase.${job.progress.phase}`)
      }}</span>
    </p>
    <progress
      v-if="job.state === 'running'"
      :value="job.progress.done"
      :max="job.progress.total || 1"
      :aria-label="t(`flash.phase.${job.progress.phase}`)"
    />
    <template v-else-if="job.state === 'asking'">
      <p class="small muted">{{ t('flash.secrets') }}</p>
      <label v-for="{ key, start } in job.secrets" :key class="stack secret">
        <span class="small">{{ t('flash.secret', { key, start }) }}</span>
        <input v-model="typed[key]" type="password" class="field" autocomplete="off" @keydown.enter.prevent />
      </label>
      <div class="row">
        <button type="button" class="button compact primary" @click="answer">
          {{ t('flash.continue') }}
        </button>
      </div>
    </template>
    <ErrorNotice v-else-if="job.state === 'failed'" :error="job.error" />
    <template v-else>
      <NoticeBar :tone="job.report.result === 'damaged' ? 'warning' : 'good'">
        {{ summarise(job.report) }}
        <p v-for="note in job.report.notes" :key="note" class="small">{{ note }}</p>
      </NoticeBar>
      <ChatApproval
        v-if="job.report.result === 'migrated' && job.report.chats.length > 0"
        :board-id="job.report.id"
        :chats="job.report.chats"
      />
    </template>
  </li>
</template>

<style scoped>
.job {
  gap: var(--space-2);
  padding-top: var(--space-3);
  border-top: var(--border);
}
.secret {
  gap: var(--space-1);
}
</style>
