<script setup lang="ts">
import { Pencil, Tag, X } from '@lucide/vue';
import { ref } from 'vue';
import { call } from '../connection/engine.ts';
import { describeActivity } from '../fleet/activity.ts';
import type { ShownBoard } from '../fleet/board-state.ts';
import BoardStatus from '../fleet/BoardStatus.vue';
import { useFleet } from '../fleet/fleet-store.ts';
import TagDialog from '../fleet/TagDialog.vue';
import { t } from '../locales/i18n.ts';
import PromptDialog from '../shared/PromptDialog.vue';

defineProps<{ board: ShownBoard }>();
const fleet = useFleet();
const isTagging = ref(false);
const isRenaming = ref(false);
</script>

<template>
  <header>
    <div class="row">
      <h2 class="clip">{{ board.name }}</h2>
      <span v-if="board.virtual" class="badge virtual" :title="t('fleet.virtualHelp')">{{
        t('fleet.virtual')
      }}</span>
      <span v-if="board.kind === 'stock'" class="badge" :title="t('stock.badgeHelp')">{{
        t('stock.badge')
      }}</span>
      <span v-if="board.onUsb" class="badge" :title="board.port ?? ''">{{ t('usb.open') }}</span>
      <button
        v-if="board.adopted"
        class="button quiet icon"
        :title="t('board.rename')"
        @click="isRenaming = true"
      >
        <Pencil />
      </button>
      <button
        v-if="board.adopted"
        class="button quiet tags"
        :title="t('tags.edit')"
        @click="isTagging = true"
      >
        <Tag /><span v-if="board.tags.length > 0" class="small clip">{{ board.tags.join(', ') }}</span>
      </button>
      <button class="button quiet icon push" :title="t('board.close')" @click="fleet.select(null)">
        <X />
      </button>
    </div>
    <div class="row facts small">
      <BoardStatus :board class="fixed" />
      <span v-if="board.version" class="mono muted clip" :title="t('fleet.column.version')">{{
        board.version
      }}</span>
      <span v-if="board.address" class="mono muted clip" :title="t('fleet.column.address')">{{
        board.address
      }}</span>
      <span class="mono muted fixed" :title="t('fleet.column.id')">{{ board.id }}</span>
      <span class="muted clip">{{ describeActivity(board) }}</span>
    </div>
    <PromptDialog
      v-if="isRenaming"
      :heading="t('board.rename')"
      :description="t('board.renameHelp')"
      :label="t('fleet.column.name')"
      :initial="board.name"
      :verb="t('common.save')"
      :accept="(name) => call('fleet.rename', { boardId: board.id, name })"
      @close="isRenaming = false"
    />
    <TagDialog v-if="isTagging" :boards="[board]" @close="isTagging = false" />
  </header>
</template>

<style scoped>
header {
  padding: var(--space-2) var(--space-2) var(--space-1) var(--space-4);
}
h2 {
  font-size: var(--text-title);
  letter-spacing: -0.01em;
}
.tags {
  flex: 0 9 auto;
  min-width: var(--control-height);
  padding: 0 6px;
}
.facts {
  gap: var(--space-4);
}
.fixed {
  flex: none;
}
</style>
