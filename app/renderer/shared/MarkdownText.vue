<script setup lang="ts">
import { computed } from 'vue';
import { renderMarkdown } from './markdown.ts';

const props = defineProps<{ text: string }>();
const html = computed(() => renderMarkdown(props.text));
</script>

<template>
  <!-- eslint-disable-next-line vue/no-v-html -- renderMarkdown lets no markup of the text's own through. -->
  <div class="markdown" v-html="html" />
</template>

<style>
.markdown {
  line-height: 1.55;

  > * + *,
  blockquote > * + * {
    margin-top: var(--space-2);
  }
  h1,
  h2 {
    font-size: 14px;
  }
  ul,
  ol {
    padding-left: 20px;
  }
  a {
    color: var(--accent);
  }
  code {
    padding: 1px var(--space-1);
    border-radius: 4px;
    background: var(--hover);
  }
  pre {
    padding: var(--space-2) var(--space-3);
    overflow-wrap: anywhere;
    white-space: pre-wrap;
    border-radius: var(--radius);
    background: var(--sunken);
  }
  pre code {
    padding: 0;
    background: none;
  }
  blockquote {
    padding-left: var(--space-3);
    border-left: 2px solid var(--line-strong);
    color: var(--muted);
  }
  hr {
    border: 0;
    border-top: var(--border);
  }
  table {
    display: block;
    overflow-x: auto;
    border-collapse: collapse;
    overflow-wrap: normal;
  }
  th,
  td {
    padding: var(--space-1) var(--space-3);
    border: var(--border);
    text-align: left;
  }
  th {
    font-weight: 600;
  }
  [data-align='center'] {
    text-align: center;
  }
  [data-align='right'] {
    text-align: right;
  }
}
</style>
