<script setup lang="ts">
import { ScrollText } from '@lucide/vue';
import { shallowRef } from 'vue';
import type { CrashGroup } from '../../api/telemetry-records.ts';
import { call } from '../connection/engine.ts';
import { useQuery } from '../connection/use-query.ts';
import { useFleet } from '../fleet/fleet-store.ts';
import { t } from '../locales/i18n.ts';
import { useLogFocus } from '../logs/log-focus.ts';
import LogLine from '../logs/LogLine.vue';
import ErrorNotice from '../shared/ErrorNotice.vue';
import { formatDateTime, formatLogTime, MISSING } from '../shared/format.ts';
import CrashStack from './CrashStack.vue';

const props = defineProps<{ group: CrashGroup }>();

const fleet = useFleet();
const logFocus = useLogFocus();
const id = shallowRef(props.group.latest.id);
const { data: crashes } = useQuery(
  () => call('crashes.list', { signature: props.group.signature }),
  () => props.group.count,
);
const {
  data: crash,
  error,
  reload,
} = useQuery(
  () => call('crashes.get', { id: id.value }),
  () => id.value,
);
</script>

<template>
  <div class="scroll">
    <ErrorNotice :error :retry="reload" flush />
    <article v-if="crash" class="page">
      <header class="stack">
        <h2 class="title verbatim">{{ crash.summary || t(`crashes.reason.${crash.reason}`) }}</h2>
        <dl class="row facts">
          <div>
            <dt class="small muted">{{ t('crashes.reset') }}</dt>
            <dd>{{ t(`crashes.reason.${crash.reason}`) }}</dd>
          </div>
          <div>
            <dt class="small muted">{{ t('crashes.first') }}</dt>
            <dd>{{ formatDateTime(group.firstAt) }}</dd>
          </div>
          <div>
            <dt class="small muted">{{ t('crashes.versions') }}</dt>
            <dd class="mono">{{ group.versions.join(', ') || MISSING }}</dd>
          </div>
        </dl>
        <p v-if="crash.reason === 'brownout'" class="muted">{{ t('crashes.brownoutHelp') }}</p>
      </header>
      <div class="row">
        <select v-model="id" class="field" :aria-label="t('crashes.occurrence')">
          <option v-for="{ id: each, boardId, at } in crashes" :key="each" :value="each">
            {{ [fleet.nameOf(boardId), formatLogTime(at)].join(' · ') }}
          </option>
        </select>
        <button
          v-if="fleet.byId.has(crash.boardId)"
          class="button"
          @click="logFocus.show(crash.boardId, crash.at)"
        >
          <ScrollText />{{ t('crashes.openLog') }}
        </button>
      </div>
      <CrashStack v-if="crash.frames.length > 0" :crash @mapped="reload" />
      <section class="stack" :aria-label="t('crashes.lastLines')">
        <h3>{{ t('crashes.lastLines') }}</h3>
        <div v-if="crash.lastLines.length > 0" class="card lines">
          <LogLine v-for="entry in crash.lastLines" :key="entry.id" :entry />
        </div>
        <p v-else class="muted">{{ t('crashes.noLines') }}</p>
      </section>
    </article>
  </div>
</template>

<style scoped>
.page {
  gap: var(--space-4);
}
.facts {
  flex-wrap: wrap;
  align-items: baseline;
  column-gap: var(--space-6);
}
.lines {
  padding-block: var(--space-2);
  overflow: hidden;
}
</style>
