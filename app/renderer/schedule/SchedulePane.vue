<script setup lang="ts">
import { Pause, Pencil, Play, Plus, Send, Trash2 } from '@lucide/vue';
import { computed, shallowRef } from 'vue';
import type { ScheduledJob } from '../../api/memory-records.ts';
import { call, useBoardEvent } from '../connection/engine.ts';
import { useAction } from '../connection/use-action.ts';
import { useQuery } from '../connection/use-query.ts';
import type { ShownBoard } from '../fleet/board-state.ts';
import { t } from '../locales/i18n.ts';
import { useDrafts } from '../memory/draft-store.ts';
import EditNotice from '../memory/EditNotice.vue';
import { useOpenFile } from '../memory/open-file-store.ts';
import ErrorNotice from '../shared/ErrorNotice.vue';
import NoticeBar from '../shared/NoticeBar.vue';
import { useApp } from '../shell/app-store.ts';
import JobDialog from './JobDialog.vue';
import RunTimes from './RunTimes.vue';
import SendScheduleDialog from './SendScheduleDialog.vue';
import { describeTiming } from './timing.ts';

const CRON_PATH = 'cron.json';
const HEARTBEAT_PATH = 'HEARTBEAT.md';

const props = defineProps<{ board: ShownBoard }>();
const boardId = props.board.id;
const [app, opening, drafts] = [useApp(), useOpenFile(), useDrafts()];

const { data, error, reload } = useQuery(async () => {
  const [schedule, listing] = await Promise.all([
    call('schedule.get', { boardId }),
    call('files.list', { boardId }),
  ]);
  return { ...schedule, listing };
});
useBoardEvent('files.changed', boardId, reload);
useBoardEvent('settings.changed', boardId, reload);
const edit = computed(() => data.value?.listing.edits.find(({ path }) => path === CRON_PATH));

const dialog = shallowRef<ScheduledJob | 'new' | 'send' | null>(null);
const change = useAction((id: string, paused: boolean | null) =>
  paused === null
    ? call('schedule.remove', { boardId, id })
    : call('schedule.pause', { boardId, id, paused }),
);

function editChecklist(): void {
  const { files = [], edits = [] } = data.value?.listing ?? {};
  const exists = [...files, ...edits, ...drafts.of(boardId)].some(({ path }) => path === HEARTBEAT_PATH);
  if (!exists) drafts.keep({ boardId, path: HEARTBEAT_PATH, text: '', baseSha256: null });
  opening.request = { boardId, path: HEARTBEAT_PATH };
  app.showBoard(boardId, 'memory');
}
</script>

<template>
  <ErrorNotice :error :retry="reload" flush />
  <template v-if="data">
    <div class="toolbar">
      <p class="muted clip grow">{{ t('schedule.cost', { count: Math.ceil(data.turnsPerDay) }) }}</p>
      <button class="button quiet" @click="dialog = 'send'"><Send />{{ t('memory.send') }}</button>
      <button class="button" @click="dialog = 'new'"><Plus />{{ t('schedule.new') }}</button>
    </div>
    <EditNotice v-if="edit && !change.busy && !dialog" :board-id :edit is-on-board />
    <ErrorNotice :error="change.error" flush />
    <NoticeBar v-for="problem in data.problems" :key="problem" tone="warning" flush>{{ problem }}</NoticeBar>
    <div class="scroll">
      <div class="page">
        <section class="stack" :aria-label="t('schedule.jobs')">
          <h3>{{ t('schedule.jobs') }}</h3>
          <ul class="card">
            <li v-if="data.jobs.length === 0" class="card-row muted">{{ t('schedule.noJobs') }}</li>
            <li v-for="job in data.jobs" :key="job.id" class="card-row">
              <div class="grow">
                <p class="row">
                  <strong class="clip">{{ job.name }}</strong>
                  <span class="muted clip">{{ describeTiming(job.timing) }}</span>
                  <span v-if="job.paused" class="badge warning">{{ t('schedule.paused') }}</span>
                </p>
                <p class="small muted clip" :title="job.message">{{ job.message }}</p>
              </div>
              <RunTimes :last-run="job.lastRun" :next-run="job.nextRun" />
              <div class="row tools">
                <button
                  class="button quiet icon"
                  :title="t(job.paused ? 'schedule.resume' : 'schedule.pause')"
                  :aria-disabled="change.busy"
                  @click="change.run(job.id, !job.paused)"
                >
                  <component :is="job.paused ? Play : Pause" />
                </button>
                <button class="button quiet icon" :title="t('schedule.edit')" @click="dialog = job">
                  <Pencil />
                </button>
                <button
                  class="button quiet icon"
                  :title="t('schedule.remove')"
                  :aria-disabled="change.busy"
                  @click="change.run(job.id, null)"
                >
                  <Trash2 />
                </button>
              </div>
            </li>
          </ul>
        </section>
        <section class="stack" :aria-label="t('schedule.heartbeat')">
          <h3>{{ t('schedule.heartbeat') }}</h3>
          <div class="card card-row">
            <div class="grow">
              <p class="row">
                <strong>{{ t('schedule.tasks', { count: data.heartbeat.tasks }) }}</strong>
                <span v-if="data.heartbeat.minutes > 0" class="muted">
                  {{
                    describeTiming({ kind: 'every', seconds: data.heartbeat.minutes * 60, localTime: null })
                  }}
                </span>
                <span v-else class="badge">{{ t('schedule.off') }}</span>
              </p>
              <p class="small muted">{{ t('schedule.heartbeatHelp') }}</p>
            </div>
            <RunTimes :last-run="data.heartbeat.lastRun" :next-run="data.heartbeat.nextRun" />
            <div class="row tools">
              <button class="button push" @click="editChecklist">{{ t('schedule.editTasks') }}</button>
            </div>
          </div>
        </section>
      </div>
    </div>
    <SendScheduleDialog v-if="dialog === 'send'" :from-id="boardId" @close="dialog = null" />
    <JobDialog
      v-else-if="dialog"
      :board-id
      :job="dialog === 'new' ? undefined : dialog"
      :timezone="data.timezone"
      @close="dialog = null"
    />
  </template>
</template>

<style scoped>
.tools {
  flex: none;
  gap: 0;
  min-width: 84px;
}
</style>
