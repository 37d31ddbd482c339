<script setup lang="ts">
import { LoaderCircle } from '@lucide/vue';
import { reactive } from 'vue';
import { describeFailure } from '../../api/doctor-text.ts';
import { toErrorData } from '../../api/errors.ts';
import { call } from '../connection/engine.ts';
import type { ShownBoard } from '../fleet/board-state.ts';
import { localAdvice, t } from '../locales/i18n.ts';
import ModalDialog from '../shared/ModalDialog.vue';
import { useLongList } from '../shared/use-long-list.ts';

const props = defineProps<{ boards: ShownBoard[] }>();
const emit = defineEmits<{ close: [] }>();

/** Null for a board that passed. */
const findings = reactive(new Map<string, string | null>());
for (const { id } of props.boards) {
  call('doctor.run', { boardId: id, spend: false }).then(
    ({ firstFailure: failure }) => findings.set(id, failure && describeFailure(failure)),
    (error: unknown) => findings.set(id, toErrorData(error).message),
  );
}

const drawn = useLongList('list', () => props.boards);
</script>

<template>
  <ModalDialog :heading="t('bulk.doctor')" :description="t('doctor.help')" wide @close="emit('close')">
    <ul ref="list" class="card">
      <li v-for="{ id, name } in drawn" :key="id" class="card-row">
        <div class="grow">
          <strong>{{ name }}</strong>
          <p class="small muted">{{ localAdvice(findings.get(id) ?? '') }}</p>
        </div>
        <LoaderCircle v-if="!findings.has(id)" class="spin" />
        <span v-else class="badge" :class="findings.get(id) ? 'warning' : 'accent'">{{
          t(findings.get(id) ? 'doctor.failed' : 'doctor.passed')
        }}</span>
      </li>
    </ul>
  </ModalDialog>
</template>
