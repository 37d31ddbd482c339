<script setup lang="ts">
import { getActivePinia } from 'pinia';
import { onUnmounted } from 'vue';
import { t } from '../locales/i18n.ts';
import BusyButton from '../shared/BusyButton.vue';
import ErrorNotice from '../shared/ErrorNotice.vue';
import ModalDialog from '../shared/ModalDialog.vue';
import { useApp } from '../shell/app-store.ts';
import BoardStep from './BoardStep.vue';
import ExtrasStep from './ExtrasStep.vue';
import HelloStep from './HelloStep.vue';
import ModelStep from './ModelStep.vue';
import ProviderStep from './ProviderStep.vue';
import WifiStep from './WifiStep.vue';
import { STEPS, useWizard } from './wizard-store.ts';

const VIEWS = {
  board: BoardStep,
  wifi: WifiStep,
  provider: ProviderStep,
  model: ModelStep,
  extras: ExtrasStep,
  hello: HelloStep,
};

const emit = defineEmits<{ close: [] }>();
const app = useApp();
const wizard = useWizard();
const pinia = getActivePinia();

// The next board starts afresh, and no typed secret stays behind.
onUnmounted(() => {
  wizard.$dispose();
  delete pinia?.state.value['wizard'];
});

function close(): void {
  if (wizard.board) app.showBoard(wizard.board.id, 'chat');
  emit('close');
}
</script>

<template>
  <ModalDialog
    :heading="t('wizard.heading')"
    :description="t(`wizard.help.${wizard.step}`)"
    wide
    @close="close"
    @submit="wizard.next.run()"
  >
    <ol class="row steps small">
      <li
        v-for="(step, index) in STEPS"
        :key="step"
        class="grow"
        :class="{ reached: index <= STEPS.indexOf(wizard.step) }"
        :aria-current="step === wizard.step ? 'step' : undefined"
      >
        {{ t(`wizard.step.${step}`) }}
      </li>
    </ol>
    <component :is="VIEWS[wizard.step]" />
    <ErrorNotice :error="wizard.next.error" />
    <template v-if="wizard.reply === null" #actions>
      <button
        v-if="wizard.step !== 'board'"
        type="button"
        class="button"
        :aria-disabled="wizard.next.busy"
        @click="wizard.back()"
      >
        {{ t('wizard.back') }}
      </button>
      <BusyButton class="primary" :busy="wizard.next.busy">
        {{ t(wizard.step === 'hello' ? 'wizard.sayHello' : 'wizard.next') }}
      </BusyButton>
    </template>
  </ModalDialog>
</template>

<style scoped>
.steps {
  margin: 0;
  padding: 0;
}
.steps li {
  padding-top: var(--space-1);
  border-top: 3px solid var(--line);
  color: var(--muted);
  list-style: none;
}
.steps .reached {
  border-color: var(--accent);
}
.steps [aria-current] {
  color: var(--text);
  font-weight: 600;
}
</style>
