<script setup lang="ts">
import { diff } from '@codemirror/merge';
import { EditorState, Transaction } from '@codemirror/state';
import { EditorView } from '@codemirror/view';
import { onBeforeUnmount, onMounted, useTemplateRef, watch } from 'vue';
import { codeExtensions, type CodeOptions } from './code-setup.ts';

const props = defineProps<CodeOptions>();
const text = defineModel<string>({ required: true });
const host = useTemplateRef('host');
let view: EditorView | undefined;

const reportTyping = EditorView.updateListener.of(({ docChanged, transactions, state }) => {
  if (docChanged && !transactions.some((each) => each.annotation(Transaction.remote)))
    text.value = state.doc.toString();
});
const newState = (): EditorState =>
  EditorState.create({ doc: text.value, extensions: [codeExtensions(props), reportTyping] });

onMounted(() => {
  // In a shadow root CodeMirror adds its styles in a way that the page's security policy allows.
  const root = host.value?.attachShadow({ mode: 'open' });
  view = new EditorView({ state: newState(), root, parent: root });
});
onBeforeUnmount(() => view?.destroy());

watch([() => props.original, () => props.readonly, () => props.label], () => view?.setState(newState()));
watch(text, (next) => {
  if (!view || view.state.doc.toString() === next) return;
  // Only what differs is replaced, so that the cursor and the scroll position stay.
  const changes = diff(view.state.doc.toString(), next, { scanLimit: 500 }).map(
    ({ fromA, toA, fromB, toB }) => ({
      from: fromA,
      to: toA,
      insert: next.slice(fromB, toB),
    }),
  );
  view.dispatch({ changes, annotations: [Transaction.remote.of(true), Transaction.addToHistory.of(false)] });
});
</script>

<template>
  <div ref="host" class="code" />
</template>

<style scoped>
.code {
  flex: 1 1 0;
  min-height: 0;
  overflow: hidden;
}
</style>
