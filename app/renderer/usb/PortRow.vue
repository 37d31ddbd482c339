<script setup lang="ts">
import { computed } from 'vue';
import type { UsbPort } from '../../api/usb.ts';
import { call } from '../connection/engine.ts';
import { useAction } from '../connection/use-action.ts';
import { useFleet } from '../fleet/fleet-store.ts';
import { t } from '../locales/i18n.ts';
import BusyButton from '../shared/BusyButton.vue';
import ErrorNotice from '../shared/ErrorNotice.vue';

const props = defineProps<{ port: UsbPort }>();
const emit = defineEmits<{ open: [boardId: string] }>();
const fleet = useFleet();

const member = computed(() => fleet.byId.get(props.port.memberId ?? ''));
const facts = computed(() => {
  const { chip, boardId, job } = props.port;
  return [chip ?? t('usb.otherDevice'), job ?? member.value?.name ?? boardId].filter(Boolean).join(' · ');
});
const adopt = useAction(async () => emit('open', (await call('usb.adopt', { port: props.port.path })).id));
</script>

<template>
  <li class="card-row port" :aria-label="port.path">
    <div class="grow">
      <p class="mono clip">{{ port.path }}</p>
      <p class="small muted clip">{{ facts }}</p>
    </div>
    <button
      v-if="member?.status === 'online'"
      type="button"
      class="button compact"
      @click="emit('open', member.id)"
    >
      {{ t('usb.show') }}
    </button>
    <BusyButton
      v-else
      type="button"
      class="compact"
      :busy="adopt.busy"
      :disabled="port.job !== null"
      @click="adopt.run()"
    >
      {{ t('usb.connect') }}
    </BusyButton>
    <ErrorNotice :error="adopt.error" class="failure" />
  </li>
</template>

<style scoped>
.port {
  flex-wrap: wrap;
}
.failure {
  width: 100%;
}
</style>
