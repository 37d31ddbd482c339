<script setup lang="ts">
import { t } from '../locales/i18n.ts';
import { hasNewCertificate, type ShownBoard } from './board-state.ts';
import { usePairing } from './pairing-store.ts';

defineProps<{ board: ShownBoard }>();
const pairing = usePairing();
</script>

<template>
  <button class="button" :aria-disabled="pairing.running.has(board.id)" @click.stop="pairing.pair(board)">
    {{
      t(hasNewCertificate(board) ? 'pairing.review' : board.kind === 'stock' ? 'stock.add' : 'pairing.pair')
    }}
  </button>
</template>
