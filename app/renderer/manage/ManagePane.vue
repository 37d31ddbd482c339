<script setup lang="ts">
import { Stethoscope } from '@lucide/vue';
import { computed, ref, shallowRef } from 'vue';
import type { Diagnosis } from '../../api/setup-records.ts';
import { whyUnavailable } from '../board/availability.ts';
import { call } from '../connection/engine.ts';
import { useAction } from '../connection/use-action.ts';
import { useQuery } from '../connection/use-query.ts';
import type { ShownBoard } from '../fleet/board-state.ts';
import { t } from '../locales/i18n.ts';
import BusyButton from '../shared/BusyButton.vue';
import ErrorNotice from '../shared/ErrorNotice.vue';
import NoticeBar from '../shared/NoticeBar.vue';
import BlinkButton from './BlinkButton.vue';
import CheckList from './CheckList.vue';
import RemoveDialog from './RemoveDialog.vue';

const props = defineProps<{ board: ShownBoard }>();
const boardId = props.board.id;
const unavailable = computed(() => whyUnavailable(props.board, 'setup'));

const spend = ref(false);
const diagnosis = shallowRef<Diagnosis | null>(null);
const examine = useAction(async () => {
  diagnosis.value = null;
  diagnosis.value = await call('doctor.run', { boardId, spend: spend.value });
});

const {
  data: pairings,
  error,
  reload,
} = useQuery(
  () => call('pairings.list', { boardId }),
  () => !unavailable.value,
);
const revoke = useAction((id: string) => call('pairings.revoke', { boardId, id }).then(reload));
const isRemoving = ref(false);
</script>

<template>
  <div class="scroll">
    <div class="page">
      <NoticeBar v-if="unavailable">{{ unavailable }}</NoticeBar>
      <template v-else>
        <section class="stack">
          <h3>{{ t('bulk.doctor') }}</h3>
          <p class="muted">{{ t('doctor.help') }}</p>
          <div class="row">
            <BusyButton class="primary" :busy="examine.busy" :icon="Stethoscope" @click="examine.run()">
              {{ t('doctor.run') }}
            </BusyButton>
            <label class="row"><input v-model="spend" type="checkbox" />{{ t('doctor.spend') }}</label>
            <BlinkButton :board-id class="push" />
          </div>
          <ErrorNotice :error="examine.error" />
          <CheckList v-if="diagnosis" :diagnosis />
        </section>
        <section class="stack">
          <h3>{{ t('manage.pairings') }}</h3>
          <ErrorNotice :error="revoke.error ?? error" />
          <ul v-if="pairings" class="card">
            <li v-for="{ id, name, thisComputer } in pairings" :key="id" class="card-row">
              <span class="grow clip">{{ name }}</span>
              <span v-if="thisComputer" class="badge accent">{{ t('manage.thisComputer') }}</span>
              <button v-else class="button compact destructive" @click="revoke.run(id)">
                {{ t('manage.revoke') }}
              </button>
            </li>
          </ul>
        </section>
      </template>
      <section class="card card-row">
        <div class="grow">
          <h3>{{ t('manage.removeHeading') }}</h3>
          <p class="muted">{{ t('manage.removeHelp') }}</p>
        </div>
        <button class="button destructive" @click="isRemoving = true">{{ t('bulk.remove') }}</button>
      </section>
    </div>
    <RemoveDialog v-if="isRemoving" :boards="[board]" @close="isRemoving = false" />
  </div>
</template>
