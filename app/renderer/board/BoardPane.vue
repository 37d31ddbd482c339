<script setup lang="ts">
import { Link2 } from '@lucide/vue';
import { useDocumentVisibility } from '@vueuse/core';
import { TabsContent, TabsList, TabsRoot, TabsTrigger } from 'reka-ui';
import { defineAsyncComponent } from 'vue';
import { useWatch } from '../connection/use-watch.ts';
import { canPair, type ShownBoard } from '../fleet/board-state.ts';
import PairButton from '../fleet/PairButton.vue';
import { describeProblem } from '../fleet/status-view.ts';
import { t } from '../locales/i18n.ts';
import QueuedNotice from '../profiles/QueuedNotice.vue';
import EmptyState from '../shared/EmptyState.vue';
import ErrorNotice from '../shared/ErrorNotice.vue';
import BoardNotices from '../usb/BoardNotices.vue';
import BoardHeader from './BoardHeader.vue';
import ProblemNotice from './ProblemNotice.vue';
import { TABS, useTab } from './tab-store.ts';

const PANES = {
  chat: defineAsyncComponent(() => import('../chat/ChatPane.vue')),
  heap: defineAsyncComponent(() => import('../heap/HeapPane.vue')),
  logs: defineAsyncComponent(() => import('../logs/LogsPane.vue')),
  gpio: defineAsyncComponent(() => import('../gpio/GpioPane.vue')),
  memory: defineAsyncComponent(() => import('../memory/MemoryPane.vue')),
  schedule: defineAsyncComponent(() => import('../schedule/SchedulePane.vue')),
  firmware: defineAsyncComponent(() => import('../firmware/FirmwarePane.vue')),
  settings: defineAsyncComponent(() => import('../settings/SettingsPane.vue')),
  manage: defineAsyncComponent(() => import('../manage/ManagePane.vue')),
  terminal: defineAsyncComponent(() => import('../terminal/TerminalPane.vue')),
};

/** Keyed by the board's id, so this pane and all within it serve one board for life. */
const props = defineProps<{ board: ShownBoard }>();
const tab = useTab();
const visibility = useDocumentVisibility();
const { error, reload } = useWatch(() => ({
  boardIds: [props.board.id],
  liveHeap: tab.current === 'heap' && visibility.value === 'visible',
}));
</script>

<template>
  <section class="pane" :aria-label="t('board.details')">
    <BoardHeader :board />
    <TabsRoot v-if="board.adopted" v-model="tab.current" class="pane">
      <TabsList class="tabs">
        <TabsTrigger v-for="name in TABS" :key="name" :value="name" class="row tab">
          {{ t(`board.tab.${name}`) }}
          <span v-if="name === 'chat' && board.inboxSize > 0" class="badge warning">{{
            board.inboxSize
          }}</span>
        </TabsTrigger>
      </TabsList>
      <ProblemNotice :board />
      <QueuedNotice :board-id="board.id" />
      <BoardNotices :board :tab="tab.current" />
      <ErrorNotice :error :retry="reload" flush />
      <TabsContent v-for="name in TABS" :key="name" :value="name" class="pane content">
        <component :is="PANES[name]" :board />
      </TabsContent>
    </TabsRoot>
    <EmptyState
      v-else
      :icon="Link2"
      :heading="t(board.kind === 'stock' ? 'stock.addHeading' : 'pairing.heading')"
      :text="describeProblem(board) ?? t(board.kind === 'stock' ? 'stock.addHelp' : 'pairing.help')"
    >
      <PairButton v-if="canPair(board)" :board class="primary" />
    </EmptyState>
  </section>
</template>

<style scoped>
.tabs {
  display: flex;
  flex: none;
  flex-wrap: wrap;
  padding: 0 10px;
  container-type: inline-size;
  border-bottom: var(--border);
}
.tab {
  position: relative;
  gap: 6px;
  height: 34px;
  padding: 0 6px;
  border-radius: var(--radius);
  color: var(--muted);
  font-weight: 500;
}
.tab:hover,
.tab[aria-selected='true'] {
  color: var(--text);
}
.tab[aria-selected='true']::after {
  content: '';
  position: absolute;
  inset: auto 6px -1px;
  border-bottom: 2px solid var(--accent);
}
/* All ten still fit on one line in the smallest window. */
@container (width < 570px) {
  .tab {
    padding: 0 4px;
    font-size: var(--text-small);
  }
}
.content {
  outline-offset: -2px;
}
</style>
