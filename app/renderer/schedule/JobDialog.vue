<script setup lang="ts">
import { computed, reactive } from 'vue';
import type { JobTiming, ScheduledJob } from '../../api/memory-records.ts';
import { call } from '../connection/engine.ts';
import { useAction } from '../connection/use-action.ts';
import { t } from '../locales/i18n.ts';
import BusyButton from '../shared/BusyButton.vue';
import ErrorNotice from '../shared/ErrorNotice.vue';
import { toLocalField } from '../shared/format.ts';
import ModalDialog from '../shared/ModalDialog.vue';
import { inLargestUnit, UNIT_SECONDS, UNITS } from './timing.ts';

const CHANNELS = ['app', 'telegram', 'feishu', 'websocket', 'console', 'system'] as const;

const props = defineProps<{ boardId: string; job: ScheduledJob | undefined; timezone: string | null }>();
const emit = defineEmits<{ close: [] }>();

const { id, name = '', message = '', channel = 'app', chatId = '', timing: given } = props.job ?? {};
const first: JobTiming = given ?? { kind: 'every', seconds: UNIT_SECONDS.day, localTime: '08:00' };
const form = reactive({
  ...{ name, message, channel, chatId, kind: first.kind },
  ...inLargestUnit(first.kind === 'every' ? first.seconds : UNIT_SECONDS.day),
  localTime: (first.kind === 'every' ? first.localTime?.padStart(5, '0') : null) ?? '',
  at: toLocalField(first.kind === 'at' ? first.at : Date.now() + 3_600_000, 'minute'),
});
const seconds = computed(() => Math.round(form.count * UNIT_SECONDS[form.unit]));

const save = useAction(async () => {
  const timing: JobTiming =
    form.kind === 'at'
      ? { kind: 'at', at: new Date(form.at).getTime() }
      : { kind: 'every', seconds: seconds.value, localTime: (form.unit === 'day' && form.localTime) || null };
  await call('schedule.save', { ...form, boardId: props.boardId, id, timing });
  emit('close');
});
</script>

<template>
  <ModalDialog
    :heading="t(job ? 'schedule.edit' : 'schedule.new')"
    :description="t('schedule.jobHelp')"
    @close="emit('close')"
    @submit="save.run()"
  >
    <label class="stack part"
      >{{ t('schedule.name') }}<input v-model="form.name" class="field" required
    /></label>
    <label class="stack part">
      {{ t('schedule.message') }}<textarea v-model="form.message" class="field" required />
    </label>
    <div class="row">
      <select v-model="form.kind" class="field" :aria-label="t('schedule.when')">
        <option value="every">{{ t('schedule.repeat') }}</option>
        <option value="at">{{ t('schedule.once') }}</option>
      </select>
      <input
        v-if="form.kind === 'at'"
        v-model="form.at"
        class="field grow"
        type="datetime-local"
        required
        :aria-label="t('schedule.time')"
      />
      <template v-else>
        <input
          v-model.number="form.count"
          class="field count"
          type="number"
          min="1"
          required
          :aria-label="t('schedule.interval')"
        />
        <select v-model="form.unit" class="field" :aria-label="t('schedule.unitLabel')">
          <option v-for="unit in UNITS" :key="unit" :value="unit">{{ t(`schedule.unit.${unit}`) }}</option>
        </select>
        <input
          v-if="form.unit === 'day'"
          v-model="form.localTime"
          class="field"
          type="time"
          :aria-label="t('schedule.time')"
        />
      </template>
    </div>
    <p v-if="form.kind === 'every' && seconds > 0" class="small muted">
      {{ t('schedule.cost', { count: Math.ceil(UNIT_SECONDS.day / seconds) }) }}
      <template v-if="form.unit === 'day' && timezone">{{ t('schedule.zone', { timezone }) }}</template>
    </p>
    <div class="row">
      <label class="row">
        <span class="figure">{{ t('schedule.replyTo') }}</span>
        <select v-model="form.channel" class="field" @change="form.chatId = ''">
          <option v-for="each in CHANNELS" :key="each" :value="each">{{ t(`chat.channel.${each}`) }}</option>
        </select>
      </label>
      <input
        v-if="form.channel !== 'app' && form.channel !== 'system'"
        v-model="form.chatId"
        class="field grow"
        required
        :aria-label="t('schedule.chatId')"
        :placeholder="t('schedule.chatId')"
      />
    </div>
    <ErrorNotice :error="save.error" />
    <template #actions>
      <BusyButton class="primary" :busy="save.busy">{{ t('common.save') }}</BusyButton>
    </template>
  </ModalDialog>
</template>

<style scoped>
.part {
  gap: var(--space-1);
}
textarea.field {
  height: 72px;
  padding: var(--space-1) var(--space-2);
  resize: vertical;
}
.count {
  width: 64px;
}
</style>
