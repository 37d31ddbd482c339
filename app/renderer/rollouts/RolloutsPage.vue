<script setup lang="ts">
import { Package } from '@lucide/vue';
import { shallowRef } from 'vue';
import type { FirmwareImage } from '../../api/records.ts';
import ImageLibrary from '../firmware/ImageLibrary.vue';
import { t } from '../locales/i18n.ts';
import ErrorNotice from '../shared/ErrorNotice.vue';
import { formatMoment } from '../shared/format.ts';
import { useRollouts } from './rollout-store.ts';
import RolloutBar from './RolloutBar.vue';
import RolloutView from './RolloutView.vue';
import StartDialog from './StartDialog.vue';
import { stateOf, titleOf } from './wording.ts';

const rollouts = useRollouts();
const proposed = shallowRef<FirmwareImage | null>(null);
</script>

<template>
  <section class="split" :aria-label="t('pages.updates')">
    <nav class="sidebar" :aria-label="t('rollouts.rollouts')">
      <div class="scroll sidebar-list">
        <button
          class="sidebar-item"
          :aria-current="rollouts.selectedId === null"
          @click="rollouts.selectedId = null"
        >
          <Package />{{ t('firmware.library') }}
        </button>
        <h3 class="small muted">{{ t('rollouts.rollouts') }}</h3>
        <ErrorNotice :error="rollouts.error" :retry="rollouts.reload" />
        <button
          v-for="rollout in rollouts.all"
          :key="rollout.id"
          class="sidebar-item tall"
          :aria-current="rollouts.selectedId === rollout.id"
          @click="rollouts.selectedId = rollout.id"
        >
          <span class="clip">{{ titleOf(rollout) }}</span>
          <span class="row small muted">
            <span :class="{ warning: rollout.state === 'halted' }">{{ stateOf(rollout) }}</span>
            <span class="push figure clip">{{ formatMoment(rollout.startedAt) }}</span>
          </span>
          <RolloutBar :rollout />
        </button>
        <p v-if="rollouts.all.length === 0" class="small muted none">{{ t('rollouts.none') }}</p>
      </div>
    </nav>
    <RolloutView v-if="rollouts.selectedId !== null" :id="rollouts.selectedId" :key="rollouts.selectedId" />
    <div v-else class="scroll">
      <div class="page">
        <ImageLibrary>
          <template #action="{ image }">
            <button class="button compact" @click="proposed = image">{{ t('rollouts.start.open') }}</button>
          </template>
        </ImageLibrary>
      </div>
      <StartDialog v-if="proposed" :sha256="proposed.sha256" @close="proposed = null" />
    </div>
  </section>
</template>

<style scoped>
h3 {
  margin: var(--space-4) var(--space-2) var(--space-1);
}
.none {
  padding-inline: var(--space-2);
}
</style>
