import { markdownLanguage } from '@codemirror/lang-markdown';
import { HighlightStyle, syntaxHighlighting } from '@codemirror/language';
import { unifiedMergeView } from '@codemirror/merge';
import { EditorState, type Extension } from '@codemirror/state';
import { EditorView, lineNumbers } from '@codemirror/view';
import { tags } from '@lezer/highlight';
import { minimalSetup } from 'codemirror';
import { t } from '../locales/i18n.ts';

export interface CodeOptions {
  label: string;
  path: string;
  readonly?: boolean;
  /** Shows the text as a change of this one. */
  original?: string;
}

const tint = (colour: string, percent: number): string =>
  `color-mix(in srgb, var(--${colour}) ${percent}%, transparent)`;

const THEME = EditorView.theme({
  '&': { height: '100%', fontSize: 'var(--text-small)' },
  '&.cm-focused': { outline: 'none' },
  '&.cm-focused .cm-gutters': { boxShadow: 'inset 2px 0 var(--accent)' },
  '.cm-scroller': { fontFamily: 'var(--font-mono)', lineHeight: '1.6' },
  '.cm-content': { padding: 'var(--space-3) var(--space-2) var(--space-3) 0' },
  '.cm-gutters': { minWidth: '36px', border: '0', background: 'none', color: 'var(--muted)' },
  '.cm-lineNumbers': { flex: '1' },
  '.cm-cursor': { borderColor: 'var(--text)' },
  '.cm-selectionLayer .cm-selectionBackground': { background: `${tint('accent', 25)} !important` },
  '&.cm-merge-b .cm-changedLine': { background: tint('good', 12) },
  '&.cm-merge-b .cm-changedText': { background: tint('good', 22) },
  '.cm-deletedChunk': { background: tint('danger', 12) },
  '.cm-deletedChunk .cm-deletedText': { background: `${tint('danger', 22)} !important` },
  '.cm-deletedChunk .cm-chunkButtons button': {
    border: '1px solid var(--line-strong)',
    background: 'var(--raised) !important',
    color: 'var(--text)',
    font: '11px var(--font)',
  },
  '.cm-collapsedLines': { background: 'var(--sunken) !important', color: 'var(--muted) !important' },
});

const HIGHLIGHTS = HighlightStyle.define([
  { tag: tags.heading, fontWeight: '600', color: 'var(--accent)' },
  { tag: tags.strong, fontWeight: '600' },
  { tag: tags.emphasis, fontStyle: 'italic' },
  { tag: [tags.link, tags.url, tags.monospace], color: 'var(--series-2)' },
  { tag: [tags.processingInstruction, tags.quote], color: 'var(--muted)' },
]);

/** Typing over highlighted text, Chromium would carry its look over in an inline style, which the page forbids. */
const TYPE_OVER = EditorView.domEventHandlers({
  beforeinput({ inputType, data }, view) {
    const { state } = view;
    if (inputType !== 'insertText' || data === null || state.readOnly || state.selection.main.empty)
      return false;
    view.dispatch(state.replaceSelection(data), { userEvent: 'input.type', scrollIntoView: true });
    return true;
  },
});

export function codeExtensions({ label, path, readonly = false, original }: CodeOptions): Extension[] {
  const comparison = (text: string): Extension =>
    unifiedMergeView({ original: text, mergeControls: !readonly, collapseUnchanged: { margin: 3 } });
  return [
    minimalSetup,
    lineNumbers(),
    THEME,
    TYPE_OVER,
    EditorView.lineWrapping,
    EditorView.contentAttributes.of({ 'aria-label': label, tabindex: '0' }),
    EditorState.readOnly.of(readonly),
    EditorState.phrases.of({
      Accept: t('memory.takeMine'),
      Reject: t('memory.takeTheirs'),
      '$ unchanged lines': t('memory.unchangedLines', { lines: '$' }),
    }),
    isMarkdown(path) ? [markdownLanguage, syntaxHighlighting(HIGHLIGHTS)] : [],
    original === undefined ? [] : comparison(original),
  ];
}

export function isMarkdown(path: string): boolean {
  return /\.md$/i.test(path);
}
