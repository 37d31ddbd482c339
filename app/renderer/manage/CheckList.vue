<script setup lang="ts">
import { CircleAlert, CircleCheck, CircleDashed } from '@lucide/vue';
import type { Diagnosis } from '../../api/setup-records.ts';
import { localAdvice, t, tIfKnown } from '../locales/i18n.ts';

const ICONS = { passed: CircleCheck, failed: CircleAlert, untested: CircleDashed, unused: CircleDashed };

defineProps<{ diagnosis: Diagnosis }>();
</script>

<template>
  <ul class="card" :aria-label="t('doctor.checks')">
    <template v-for="{ step, outcome, detail, remedy } in diagnosis.checks" :key="step">
      <li v-if="outcome !== 'unused'" class="card-row" :data-outcome="outcome">
        <component
          :is="ICONS[outcome]"
          role="img"
          :aria-hidden="false"
          :aria-label="t(`doctor.${outcome}`)"
        />
        <span class="step">{{ tIfKnown(`doctor.step.${step}`) ?? step }}</span>
        <div class="grow">
          <p :class="{ muted: outcome !== 'failed' }">{{ detail || t(`doctor.${outcome}`) }}</p>
          <strong v-if="remedy">{{ localAdvice(remedy) }}</strong>
        </div>
      </li>
    </template>
  </ul>
</template>

<style scoped>
.card {
  overflow: hidden;
}
.card-row {
  min-height: 32px;
  padding-block: 6px;
}
.step {
  flex: none;
  width: 90px;
  font-weight: 500;
}
[data-outcome='passed'] .lucide {
  color: var(--good);
}
[data-outcome='failed'] {
  background: var(--danger-soft);
  .lucide {
    color: var(--danger);
  }
}
</style>
