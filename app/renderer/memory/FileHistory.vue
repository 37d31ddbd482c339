<script setup lang="ts">
import { Binary, RotateCcw } from '@lucide/vue';
import { computed, shallowRef } from 'vue';
import { FleetError } from '../../api/errors.ts';
import type { Plan } from '../../api/memory-records.ts';
import { call, useBoardEvent } from '../connection/engine.ts';
import { useAction } from '../connection/use-action.ts';
import { useQuery } from '../connection/use-query.ts';
import { t } from '../locales/i18n.ts';
import EmptyState from '../shared/EmptyState.vue';
import ErrorNotice from '../shared/ErrorNotice.vue';
import { formatBytes, formatLogTime } from '../shared/format.ts';
import NoticeBar from '../shared/NoticeBar.vue';
import CodeView from './CodeView.vue';
import PlanDialog from './PlanDialog.vue';
import { readText } from './read-text.ts';
import { toEditable } from './text-file.ts';

const PAGE_VERSIONS = 200;

const props = defineProps<{
  boardId: string;
  path: string;
  onBoard: string | undefined;
  version: number | undefined;
}>();
const { boardId, path } = props;

const history = useQuery(() => call('files.history', { boardId, path }));
useBoardEvent('files.changed', boardId, ({ paths }) => paths.includes(path) && history.reload());
const versions = computed(() => history.data.value ?? []);
const listed = shallowRef(PAGE_VERSIONS);

const chosen = shallowRef(props.version);
const current = computed(
  () =>
    versions.value.find(({ version }) => version === chosen.value) ??
    versions.value.find(({ sha256 }) => sha256),
);
const before = computed(() =>
  versions.value.find(({ version, unsent }) => !unsent && version < (current.value?.version ?? 0)),
);
const texts = useQuery(
  () =>
    Promise.all([current.value, before.value].map((each) => readText(boardId, path, each?.sha256 ?? null))),
  () => (current.value ? `${current.value.version} ${current.value.sha256}` : null),
);
const shown = computed(() => texts.data.value?.map((text) => (text === null ? null : toEditable(text))));

const pausedJobs = shallowRef(0);
/** A version that leaves a schedule which spends API credit waits for consent. */
const costly = shallowRef<number | null>(null);

async function putBack(version: number, dryRun: boolean): Promise<Plan> {
  const plan = await call('files.restore', { boardId, path, version, dryRun });
  if (plan.skipped[0]) throw new FleetError('invalid', plan.skipped[0].reason);
  if (!dryRun) {
    pausedJobs.value = plan.pausedJobs;
    chosen.value = undefined;
  }
  return plan;
}
const restore = useAction(async (version: number) => {
  if ((await putBack(version, true)).turnsPerDay) costly.value = version;
  else await putBack(version, false);
});
</script>

<template>
  <ErrorNotice :error="history.error.value ?? texts.error.value ?? restore.error" flush />
  <NoticeBar v-if="pausedJobs > 0" flush>{{ t('plan.paused', { count: pausedJobs }) }}</NoticeBar>
  <PlanDialog
    v-if="costly !== null"
    :heading="t('memory.restoreVersion')"
    :description="path"
    :verb="t('memory.rewind.verb')"
    :choice="String(costly)"
    :run="putBack.bind(null, costly)"
    @close="costly = null"
  />
  <div v-if="current" class="split">
    <div class="pane">
      <EmptyState v-if="shown?.[0] === null" :icon="Binary" :heading="t('memory.binary')" />
      <CodeView
        v-else-if="shown"
        :key="current.version"
        :model-value="shown[0] ?? ''"
        :original="before?.sha256 ? (shown[1] ?? undefined) : undefined"
        :path
        :label="t('memory.changes')"
        readonly
      />
    </div>
    <div class="sidebar trailing">
      <nav class="scroll sidebar-list" :aria-label="t('memory.versions')">
        <button
          v-for="each in versions.slice(0, listed)"
          :key="each.version"
          class="sidebar-item"
          :aria-current="each === current"
          @click="chosen = each.version"
        >
          <span class="grow">
            <span class="figure">{{ formatLogTime(each.seenAt) }}</span>
            <span class="small muted about">
              {{ t(`memory.author.${each.author}`) }} ·
              {{ each.sha256 ? formatBytes(each.size) : t('memory.removal') }}
            </span>
          </span>
          <span v-if="each.unsent" class="badge">{{ t('memory.unsent') }}</span>
        </button>
        <button v-if="versions.length > listed" class="button quiet" @click="listed += PAGE_VERSIONS">
          {{ t('memory.earlier') }}
        </button>
      </nav>
      <button
        class="button restore"
        :disabled="!current.sha256 || current.sha256 === onBoard"
        :aria-disabled="restore.busy"
        @click="restore.run(current.version)"
      >
        <RotateCcw />{{ t('memory.restoreVersion') }}
      </button>
    </div>
  </div>
</template>

<style scoped>
.about {
  display: block;
}
.restore {
  margin: var(--space-2);
}
</style>
