<script setup lang="ts">
import { t } from '../locales/i18n.ts';
import { useApp } from './app-store.ts';
import { DIALOGS } from './dialogs.ts';
import { PAGE_NAMES, PAGES } from './pages.ts';

/** A browser has no File menu to find the first in. */
const TOOLS = ['backUpData', 'preferences', 'shortcuts'] as const;

const app = useApp();
</script>

<template>
  <nav class="rail" :aria-label="t('shell.pages')">
    <button
      v-for="name in PAGE_NAMES"
      :key="name"
      class="place"
      :aria-current="app.page === name ? 'page' : undefined"
      @click="app.page = name"
    >
      <component :is="PAGES[name].icon" />
      <span class="clip">{{ t(`pages.${name}`) }}</span>
    </button>
    <span class="grow" />
    <button
      v-for="name in app.isDemo ? TOOLS.slice(1) : TOOLS"
      :key="name"
      class="button quiet icon"
      :title="t(`dialogs.${name}`)"
      @click="app.dialog = name"
    >
      <component :is="DIALOGS[name].icon" />
    </button>
  </nav>
</template>

<style scoped>
.rail {
  display: flex;
  flex: none;
  flex-direction: column;
  align-items: center;
  gap: 2px;
  width: 64px;
  padding: var(--space-1) var(--space-1) var(--space-2);
  overflow: hidden auto;
  border-right: var(--border);
}
.place {
  display: grid;
  flex: none;
  justify-items: center;
  gap: 2px;
  width: 100%;
  padding: 7px 0 4px;
  border-radius: var(--radius);
  color: var(--muted);
  font-size: 11px;
  font-weight: 500;

  .lucide {
    width: 18px;
    height: 18px;
  }
  &:hover {
    background: var(--hover);
    color: var(--text);
  }
  &[aria-current] {
    background: var(--accent-soft);
    color: var(--accent);
    font-weight: 600;
  }
}
</style>
