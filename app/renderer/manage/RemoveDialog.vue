<script setup lang="ts">
import { ref, shallowRef } from 'vue';
import { toErrorData } from '../../api/errors.ts';
import SetAsideNotice from '../app-data/SetAsideNotice.vue';
import { call } from '../connection/engine.ts';
import { useAction } from '../connection/use-action.ts';
import { t } from '../locales/i18n.ts';
import BusyButton from '../shared/BusyButton.vue';
import ModalDialog from '../shared/ModalDialog.vue';
import NoticeBar from '../shared/NoticeBar.vue';

const WAYS = ['forget', 'erase', 'reset'] as const;

const props = defineProps<{ boards: { id: string; name: string }[] }>();
const emit = defineEmits<{ close: [] }>();
const way = ref<(typeof WAYS)[number]>('forget');
const problems = shallowRef<string[]>([]);

const remove = useAction(async () => {
  const outcomes = props.boards.map(({ id: boardId, name }) =>
    (way.value === 'reset'
      ? call('fleet.reset', { boardId })
      : call('fleet.forget', { boardId, erase: way.value === 'erase' })
    ).then(
      () => [],
      (error: unknown) => [`${name}: ${toErrorData(error).message}`],
    ),
  );
  problems.value = (await Promise.all(outcomes)).flat();
  if (problems.value.length === 0) emit('close');
});
</script>

<template>
  <ModalDialog
    :heading="t('manage.removeHeading')"
    :description="boards.map(({ name }) => name).join(', ')"
    @close="emit('close')"
    @submit="remove.run()"
  >
    <div class="card" role="radiogroup" :aria-label="t('manage.removeHeading')">
      <label v-for="one in WAYS" :key="one" class="card-row">
        <input v-model="way" type="radio" :value="one" />
        <span class="stack grow way">
          <strong>{{ t(`manage.${one}`) }}</strong>
          <span class="small muted">{{ t(`manage.${one}Help`) }}</span>
        </span>
      </label>
    </div>
    <SetAsideNotice v-if="way === 'erase'" />
    <NoticeBar v-for="problem in problems" :key="problem" tone="danger">{{ problem }}</NoticeBar>
    <template #actions>
      <BusyButton class="destructive" :busy="remove.busy">
        {{ t(`manage.${way}`) }}
      </BusyButton>
    </template>
  </ModalDialog>
</template>

<style scoped>
.way {
  gap: 0;
}
</style>
