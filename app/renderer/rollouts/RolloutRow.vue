<script setup lang="ts">
import { Ellipsis, LoaderCircle } from '@lucide/vue';
import type { RolloutBoard } from '../../api/rollouts.ts';
import { localAdvice, t } from '../locales/i18n.ts';
import { formatBytes, MISSING } from '../shared/format.ts';
import { RESULT_LOOKS } from './results.ts';
import { timeLeft } from './wording.ts';

// Field by field, so that only the rows that have changed are drawn again.
defineProps<RolloutBoard>();
</script>

<template>
  <tr>
    <td class="clip" :title="id">{{ name }}</td>
    <td class="muted figure">{{ wave === 1 ? t('rollouts.canary') : (wave ?? MISSING) }}</td>
    <td class="mono muted">{{ fromVersion ? `${fromVersion} → ${toVersion}` : toVersion }}</td>
    <td>
      <span v-if="result" class="row">
        <component :is="RESULT_LOOKS[result].icon" :class="RESULT_LOOKS[result].tone" />
        {{ t(`firmware.result.${result}`) }}
      </span>
      <span v-else-if="phase === 'waiting'" class="row muted"
        ><Ellipsis />{{ t('rollouts.waitsItsTurn') }}</span
      >
      <span v-else-if="phase" class="row"
        ><LoaderCircle class="spin accent" />{{ t(`firmware.phase.${phase}`) }}</span
      >
    </td>
    <td class="small muted figure">
      <span class="row detail">
        <template v-if="phase === 'sending'">
          <progress :value="doneBytes" :max="totalBytes || 1" :aria-label="t('firmware.progress')" />
          {{ t('firmware.sent', { done: formatBytes(doneBytes), total: formatBytes(totalBytes) }) }}
        </template>
        <span v-else-if="reason && result !== 'halted'" class="reason">{{ localAdvice(reason) }}</span>
        <template v-else-if="sentBytes > 0">{{
          t('firmware.sentBytes', { size: formatBytes(sentBytes) })
        }}</template>
        <span class="push">{{ timeLeft(secondsLeft) }}</span>
      </span>
    </td>
  </tr>
</template>

<style scoped>
.detail {
  padding-right: var(--space-4);
}
.reason {
  white-space: normal;
}
progress {
  flex: 0 1 120px;
}
</style>
