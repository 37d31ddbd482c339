<script setup lang="ts">
import { FileClock, FileText, MessageSquare } from '@lucide/vue';
import { computed } from 'vue';
import type { SearchHit } from '../../api/memory-records.ts';
import { t } from '../locales/i18n.ts';
import { formatMoment } from '../shared/format.ts';

const ICONS = { file: FileText, former: FileClock, message: MessageSquare };

const props = defineProps<{ hit: SearchHit; boardName: string }>();
const emit = defineEmits<{ open: [] }>();
/** Every other piece is a match. */
const pieces = computed(() => {
  const cuts = [0, ...props.hit.marks.flat()];
  return cuts.map((cut, index) => props.hit.snippet.slice(cut, cuts[index + 1]));
});
</script>

<template>
  <button class="sidebar-item tall" @click="emit('open')">
    <span class="row small muted">
      <component :is="ICONS[hit.kind]" />
      <strong class="clip">{{ boardName }}</strong>
      <span class="mono clip">{{ hit.path }}</span>
      <span v-if="hit.kind === 'former'" class="badge">{{ t('search.former') }}</span>
      <time v-if="hit.at !== null" class="figure push">{{ formatMoment(hit.at) }}</time>
    </span>
    <span>
      <component :is="index % 2 ? 'mark' : 'span'" v-for="(piece, index) in pieces" :key="index">{{
        piece
      }}</component>
    </span>
  </button>
</template>

<style scoped>
mark {
  border-radius: 2px;
  background: var(--turn-band);
  color: inherit;
  font-weight: 600;
}
</style>
