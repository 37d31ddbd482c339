<script setup lang="ts">
import type { ShownBoard } from '../fleet/board-state.ts';
import ImageLibrary from './ImageLibrary.vue';
import RunningFirmware from './RunningFirmware.vue';
import UpdateHistory from './UpdateHistory.vue';

defineProps<{ board: ShownBoard }>();
</script>

<template>
  <div class="scroll">
    <div class="page">
      <RunningFirmware :board />
      <ImageLibrary :board />
      <UpdateHistory :board />
    </div>
  </div>
</template>
