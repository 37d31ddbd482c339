<script setup lang="ts">
import { Bell } from '@lucide/vue';
import { useAlerts } from './alerts-store.ts';

const alerts = useAlerts();
</script>

<template>
  <span class="bell">
    <Bell />
    <b v-if="alerts.open.length > 0" class="count figure">{{ alerts.open.length }}</b>
  </span>
</template>

<style scoped>
.bell {
  position: relative;
  display: flex;
  flex: none;
}
.lucide {
  width: 18px;
  height: 18px;
}
.count {
  position: absolute;
  top: -5px;
  left: 11px;
  min-width: 15px;
  padding: 0 4px;
  border-radius: 8px;
  background: var(--danger);
  color: var(--surface);
  font-size: 10px;
  line-height: 15px;
  text-align: center;
}
</style>
