<script setup lang="ts">
import type { BoardChange } from '../../api/setup-records.ts';
import { useFleet } from '../fleet/fleet-store.ts';
import { t } from '../locales/i18n.ts';
import { useLongList } from '../shared/use-long-list.ts';

const props = defineProps<{ changes: BoardChange[] }>();
const fleet = useFleet();

const drawn = useLongList('list', () => props.changes);
</script>

<template>
  <ul ref="list" class="card" :aria-label="t('profiles.changes')">
    <li v-for="{ boardId, settings, files, state, error } in drawn" :key="boardId" class="card-row">
      <div class="grow">
        <strong>{{ fleet.nameOf(boardId) }}</strong>
        <p v-for="{ key, from, to } in settings" :key class="mono small muted">
          {{ key }}: {{ from === null ? '?' : from || '–' }} → {{ to || '–' }}
        </p>
        <p v-for="path in files" :key="path" class="mono small muted">{{ path }}</p>
        <p v-if="error" class="small">{{ error.message }}</p>
      </div>
      <span
        class="badge"
        :class="{ warning: state === 'failed' || state === 'queued', accent: state === 'applied' }"
        >{{ t(`profiles.state.${state}`) }}</span
      >
    </li>
  </ul>
</template>
