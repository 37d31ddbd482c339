<script setup lang="ts">
import { Send, Trash2 } from '@lucide/vue';
import { computed, shallowRef } from 'vue';
import type { Skill } from '../../api/memory-records.ts';
import { call } from '../connection/engine.ts';
import { useAction } from '../connection/use-action.ts';
import { useQuery } from '../connection/use-query.ts';
import { useFleet } from '../fleet/fleet-store.ts';
import { t } from '../locales/i18n.ts';
import CodeView from '../memory/CodeView.vue';
import CopyState from '../memory/CopyState.vue';
import { useDrafts } from '../memory/draft-store.ts';
import { encodeText, readText } from '../memory/read-text.ts';
import SendFileDialog from '../memory/SendFileDialog.vue';
import { decodeText, toEditable } from '../memory/text-file.ts';
import ErrorNotice from '../shared/ErrorNotice.vue';
import ModalDialog from '../shared/ModalDialog.vue';
import NoticeBar from '../shared/NoticeBar.vue';
import { useLongList } from '../shared/use-long-list.ts';

/** Stands for a board among the drafts. */
const LIBRARY = 'library';

const props = defineProps<{ skill: Skill }>();
const { path } = props.skill;
const { nameOf } = useFleet();
const drafts = useDrafts();

/** The library's version, or else the one that most boards have. */
const source = computed(() => {
  const held = Map.groupBy(
    props.skill.copies.filter((copy) => copy.sha256),
    (copy) => copy.sha256,
  );
  const commonest = [...held.values()].toSorted((a, b) => b.length - a.length)[0]?.[0];
  return props.skill.sha256 || !commonest ? { boardId: LIBRARY, sha256: props.skill.sha256 } : commonest;
});
const read = (): Promise<{ data: string }> =>
  source.value.boardId === LIBRARY
    ? call('skills.read', { name: path })
    : call('files.read', { boardId: source.value.boardId, path });
const stored = useQuery(
  async () => toEditable(decodeText(Uint8Array.fromBase64((await read()).data)) ?? ''),
  () => source.value.sha256,
);

const draft = computed(() => drafts.find(LIBRARY, path));
const text = computed({
  get: () => draft.value?.text ?? stored.data.value ?? '',
  set: (typed) => drafts.keep({ boardId: LIBRARY, path, text: typed, baseSha256: null }),
});
const save = useAction(async () => {
  const saved = text.value;
  await call('skills.save', { name: path, data: encodeText(saved) });
  stored.data.value = saved;
  if (text.value === saved) drafts.discard(LIBRARY, path);
});

const dialog = shallowRef<'send' | 'remove' | null>(null);
const remove = useAction(() => call('skills.remove', { name: path }).finally(() => (dialog.value = null)));

const comparedId = shallowRef<string | null>(null);
const compared = computed(() =>
  props.skill.copies.find(({ boardId, sha256 }) => boardId === comparedId.value && sha256),
);
const theirs = useQuery(
  async () =>
    toEditable((await readText(comparedId.value ?? '', path, compared.value?.sha256 ?? null)) ?? ''),
  () => compared.value?.sha256 ?? null,
);

const drawn = useLongList('list', () => props.skill.copies);
</script>

<template>
  <div class="pane" @keydown.ctrl.s.prevent="save.run()" @keydown.meta.s.prevent="save.run()">
    <div class="toolbar">
      <h3 class="mono clip grow">{{ path }}</h3>
      <button v-if="draft" class="button quiet" @click="drafts.discard(LIBRARY, path)">
        {{ t('common.discard') }}
      </button>
      <button
        v-if="draft || !skill.sha256"
        class="button"
        :class="{ primary: draft }"
        :aria-disabled="save.busy"
        @click="save.run()"
      >
        {{ t('skills.save') }}
      </button>
      <button v-else class="button quiet icon" :title="t('skills.remove')" @click="dialog = 'remove'">
        <Trash2 />
      </button>
      <button v-if="!draft && source.sha256" class="button primary" @click="dialog = 'send'">
        <Send />{{ t('memory.send') }}
      </button>
    </div>
    <ErrorNotice :error="stored.error.value ?? theirs.error.value ?? save.error ?? remove.error" flush />
    <div class="split">
      <div class="pane">
        <template v-if="compared && theirs.data.value !== null">
          <NoticeBar flush>
            {{ t('skills.comparing', { name: nameOf(compared.boardId) }) }}
            <template #actions>
              <button class="button compact" @click="comparedId = null">{{ t('common.done') }}</button>
            </template>
          </NoticeBar>
          <CodeView
            :model-value="theirs.data.value"
            :original="text"
            :path
            :label="t('memory.changes')"
            readonly
          />
        </template>
        <CodeView v-else-if="stored.data.value !== null" v-model="text" :path :label="t('memory.content')" />
      </div>
      <nav ref="list" class="sidebar trailing scroll sidebar-list boards" :aria-label="t('plan.boards')">
        <button
          v-for="copy in drawn"
          :key="copy.boardId"
          class="sidebar-item"
          :disabled="!copy.sha256 || copy.sha256 === source.sha256"
          :aria-current="copy === compared"
          @click="comparedId = copy.boardId"
        >
          <span class="clip grow">{{ nameOf(copy.boardId) }}</span>
          <CopyState :copy :sha256="source.sha256" />
        </button>
      </nav>
    </div>
    <SendFileDialog
      v-if="dialog === 'send' && source.sha256"
      :path
      :sha256="source.sha256"
      :read
      @close="dialog = null"
    />
    <ModalDialog
      v-if="dialog === 'remove'"
      :heading="t('skills.remove')"
      :description="t('skills.removeHelp')"
      @close="dialog = null"
      @submit="remove.run()"
    >
      <template #actions
        ><button class="button destructive">{{ t('schedule.remove') }}</button></template
      >
    </ModalDialog>
  </div>
</template>

<style scoped>
h3 {
  font-weight: 500;
}
.boards {
  display: block;
  flex: none;
}
</style>
