<script setup lang="ts">
import { computed, ref, watchEffect } from 'vue';
import { useFleet } from '../fleet/fleet-store.ts';
import { t } from '../locales/i18n.ts';
import { usePorts } from '../usb/use-ports.ts';

const chosen = defineModel<string[]>({ required: true });
const fleet = useFleet();
const { data: listing } = usePorts();

const ticked = ref<string[]>([]);
const typed = ref('');
const ports = computed(() => listing.value?.ports ?? []);
const nameOf = (id: string | null): string | undefined => fleet.byId.get(id ?? '')?.name;

watchEffect(() => {
  const present = ticked.value.filter((path) => ports.value.some((port) => port.path === path));
  chosen.value = [...new Set([...present, ...typed.value.split(/[\s,]+/).filter(Boolean)])];
});
</script>

<template>
  <div v-if="ports.length > 0" class="card" role="group" :aria-label="t('usb.ports')">
    <label v-for="port in ports" :key="port.path" class="card-row">
      <input v-model="ticked" type="checkbox" :value="port.path" />
      <span class="mono clip grow">{{ port.path }}</span>
      <span class="small muted clip">{{ nameOf(port.memberId) ?? port.chip ?? t('usb.otherDevice') }}</span>
    </label>
  </div>
  <p v-else-if="listing" class="small muted">{{ listing.problem ?? t('usb.none') }}</p>
  <input
    v-model="typed"
    class="field"
    :aria-label="t('usb.other')"
    :placeholder="t('usb.otherExample')"
    spellcheck="false"
  />
</template>
