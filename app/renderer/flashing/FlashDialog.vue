<script setup lang="ts">
import { computed, ref, shallowRef } from 'vue';
import type { FlashAction, FlashSource } from '../../api/flashing.ts';
import { call } from '../connection/engine.ts';
import { useFleet } from '../fleet/fleet-store.ts';
import { t } from '../locales/i18n.ts';
import ModalDialog from '../shared/ModalDialog.vue';
import NoticeBar from '../shared/NoticeBar.vue';
import SegmentedChoice from '../shared/SegmentedChoice.vue';
import BackupPicker from './BackupPicker.vue';
import JobRow from './JobRow.vue';
import { useFlashJobs } from './jobs-store.ts';
import PortPicker from './PortPicker.vue';
import SourcePicker from './SourcePicker.vue';

const ACTIONS: FlashAction[] = ['flash', 'migrate', 'backup', 'restore'];

const emit = defineEmits<{ close: [] }>();
const { selected } = useFleet();
const jobs = useFlashJobs();

const action = ref<FlashAction>(selected?.kind === 'stock' ? 'migrate' : 'flash');
const ports = shallowRef<string[]>([]);
const source = shallowRef<FlashSource | null>(null);
const erase = ref(false);
const withFirmware = ref(false);
const boardId = ref(selected?.adopted ? selected.id : '');
const from = ref('');

const needsSource = computed(() => action.value === 'flash' || action.value === 'migrate');
const erasing = computed(() => action.value === 'flash' && erase.value);
const showsJobs = computed(() => jobs.jobs.size > 0);
const isAsking = computed(() => [...jobs.jobs.values()].some(({ state }) => state === 'asking'));
const ready = computed(() => {
  if (action.value === 'restore') return ports.value.length === 1 && boardId.value !== '';
  return ports.value.length > 0 && (!needsSource.value || source.value !== null);
});

function start(): void {
  if (!ready.value || showsJobs.value) return;
  if (action.value === 'backup') {
    jobs.start(ports.value, (port) => call('flash.backup', { port, firmware: withFirmware.value }));
  } else if (action.value === 'restore') {
    jobs.start(ports.value, (port) => {
      const target = { port, boardId: boardId.value };
      return from.value === 'stock'
        ? call('flash.backToStock', target)
        : call('flash.restore', { ...target, from: from.value || undefined });
    });
  } else if (source.value) {
    if (action.value === 'migrate') jobs.migrate(ports.value, source.value);
    else jobs.flash(ports.value, source.value, erase.value);
  }
  // Erasing is chosen anew each time.
  erase.value = false;
}

function close(): void {
  if (!jobs.busy) jobs.jobs.clear();
  emit('close');
}
</script>

<template>
  <ModalDialog :heading="t('flash.heading')" :description="t('flash.resets')" @close="close" @submit="start">
    <div v-show="!showsJobs" class="stack choices">
      <div class="row">
        <SegmentedChoice
          v-slot="{ choice }"
          v-model="action"
          :choices="ACTIONS"
          :aria-label="t('flash.what')"
        >
          {{ t(`flash.action.${choice}`) }}
        </SegmentedChoice>
      </div>
      <p>{{ t(`flash.about.${action}`) }}</p>
      <PortPicker v-model="ports" />
      <div v-show="needsSource" class="stack choices"><SourcePicker @choose="source = $event" /></div>
      <BackupPicker
        v-if="action === 'restore' && !showsJobs"
        v-model:board-id="boardId"
        v-model:from="from"
      />
      <label v-if="action === 'flash'" class="row"
        ><input v-model="erase" type="checkbox" />{{ t('flash.erase') }}</label
      >
      <label v-if="action === 'backup'" class="row"
        ><input v-model="withFirmware" type="checkbox" />{{ t('flash.withFirmware') }}</label
      >
      <NoticeBar v-if="erasing" tone="warning">{{ t('flash.eraseWarning') }}</NoticeBar>
      <NoticeBar v-if="action === 'restore' && ports.length > 1" tone="warning">{{
        t('flash.onePort')
      }}</NoticeBar>
    </div>
    <template v-if="showsJobs">
      <ul class="stack choices">
        <JobRow v-for="[port, job] in jobs.jobs" :key="port" :port :job />
      </ul>
      <div v-if="!jobs.busy && !isAsking" class="row">
        <button type="button" class="button compact" @click="jobs.jobs.clear()">
          {{ t('flash.back') }}
        </button>
      </div>
    </template>
    <template v-if="!showsJobs || (isAsking && !jobs.busy)" #actions>
      <button
        v-if="!showsJobs"
        class="button"
        :class="erasing ? 'destructive' : 'primary'"
        :disabled="!ready"
      >
        {{ t(erasing ? 'flash.start.erase' : `flash.start.${action}`) }}
      </button>
    </template>
  </ModalDialog>
</template>

<style scoped>
.choices {
  gap: var(--space-3);
}
</style>
