<script setup lang="ts">
import { ref } from 'vue';
import { t } from '../locales/i18n.ts';
import ModalDialog from '../shared/ModalDialog.vue';
import type { ShownBoard } from './board-state.ts';
import { usePairing } from './pairing-store.ts';

defineProps<{ board: ShownBoard }>();
const pairing = usePairing();
const isExpected = ref(false);
</script>

<template>
  <ModalDialog
    :heading="t('pairing.certificate.heading', { name: board.name })"
    :description="t('pairing.certificate.help')"
    @close="pairing.doubted = null"
    @submit="pairing.trustDoubted()"
  >
    <label class="row"
      ><input v-model="isExpected" type="checkbox" />{{ t('pairing.certificate.expected') }}</label
    >
    <template #actions>
      <button class="button destructive" :disabled="!isExpected">{{ t('pairing.certificate.trust') }}</button>
    </template>
  </ModalDialog>
</template>
