<script setup lang="ts">
import type { FileListing } from '../../api/memory-records.ts';
import { t } from '../locales/i18n.ts';
import { now } from '../shared/clock.ts';
import { formatAgo, formatBytes } from '../shared/format.ts';

defineProps<{ listing: FileListing }>();
</script>

<template>
  <footer class="stack small muted">
    <label v-if="listing.usage" class="stack">
      <progress :value="listing.usage.usedBytes" :max="listing.usage.totalBytes" />
      {{
        t('memory.free', {
          free: formatBytes(listing.usage.totalBytes - listing.usage.usedBytes),
          total: formatBytes(listing.usage.totalBytes),
        })
      }}
    </label>
    <p>
      {{
        listing.syncedAt === null
          ? t('memory.neverSynced')
          : t('memory.synced', { ago: formatAgo(listing.syncedAt, now) })
      }}
    </p>
  </footer>
</template>

<style scoped>
footer {
  gap: 0;
  text-wrap: balance;
  padding: var(--space-3) var(--space-4);
  border-top: var(--border);
}
</style>
