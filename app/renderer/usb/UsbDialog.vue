<script setup lang="ts">
import { ref } from 'vue';
import { call } from '../connection/engine.ts';
import { useAction } from '../connection/use-action.ts';
import { useFleet } from '../fleet/fleet-store.ts';
import { t } from '../locales/i18n.ts';
import BusyButton from '../shared/BusyButton.vue';
import ErrorNotice from '../shared/ErrorNotice.vue';
import ModalDialog from '../shared/ModalDialog.vue';
import { useApp } from '../shell/app-store.ts';
import PortList from './PortList.vue';

const emit = defineEmits<{ close: [] }>();
const app = useApp();
const fleet = useFleet();

function open(boardId: string): void {
  fleet.select(boardId);
  emit('close');
}

const typed = ref('');
const adopt = useAction(async () => open((await call('usb.adopt', { port: typed.value })).id));
</script>

<template>
  <ModalDialog
    :heading="t('usb.ports')"
    :description="t('usb.help')"
    @close="emit('close')"
    @submit="adopt.run()"
  >
    <PortList @open="open" />
    <div class="row">
      <input
        v-model="typed"
        class="field grow"
        :aria-label="t('usb.other')"
        :placeholder="t('usb.otherExample')"
        spellcheck="false"
      />
      <BusyButton :busy="adopt.busy" :disabled="!typed.trim()">
        {{ t('usb.connect') }}
      </BusyButton>
    </div>
    <ErrorNotice :error="adopt.error" />
    <div class="row">
      <button type="button" class="button" @click="app.dialog = 'flash'">{{ t('flash.open') }}</button>
    </div>
  </ModalDialog>
</template>
