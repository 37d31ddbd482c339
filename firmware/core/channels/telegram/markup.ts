import { splitText } from '../split.ts';

/** Telegram counts code points after parsing, which are never more than the source's UTF-16 units. */
const MESSAGE_LIMIT = 4096;

const FENCE = /^\s*```[\w+#-]*\s*$/;
const HEADING = /^#{1,6} +(\S.*)$/;
const BULLET = /^( *)[*-] (?=\S)/;
/** Each span stops at its own mark, which keeps the search linear. A bare URL is matched only to be left alone. */
const SPAN = new RegExp(
  [
    /`(?<code>[^`]+)`/,
    /\[(?<label>[^[\]]+)\]\((?<url>https?:\/\/(?:[^\s()]|\([^\s()]*\))+)\)/,
    /https?:\/\/[^\s*`]+/,
    /\*\*\*(?<both>[^*]+)\*\*\*/,
    /(?<!\w)\*\*(?!\s)(?<bold>(?:[^*]|\*[^*]+\*)+?)\*\*/,
    /~~(?<struck>[^~]+)~~/,
    /(?<![\w*])\*(?!\s)(?<starred>[^*]+)(?<!\s)\*(?![\w*])/,
    /(?<!\w)_(?!\s)(?<underscored>[^_]+)(?<!\s)_(?!\w)/,
  ]
    .map((pattern) => pattern.source)
    .join('|'),
  'g',
);

export interface TelegramPiece {
  html: string;
  /** The same piece as the model wrote it, for when Telegram refuses the HTML. */
  plain: string;
}

/** Turns a model's Markdown into messages that Telegram takes. A code block carries on across a cut. */
export function toTelegramPieces(markdown: string): TelegramPiece[] {
  let inCode = false;
  return splitText(markdown.toWellFormed(), MESSAGE_LIMIT)
    .filter((plain) => plain.trim() !== '')
    .map((plain) => {
      const blocks: string[] = [];
      let code: string[] = [];
      const endCode = (): void => {
        if (code.length > 0) blocks.push(`<pre>${escapeHtml(code.join('\n'))}</pre>`);
        code = [];
      };
      for (const line of plain.split('\n')) {
        if (FENCE.test(line)) {
          endCode();
          inCode = !inCode;
        } else if (inCode) code.push(line);
        else blocks.push(renderLine(line));
      }
      endCode();
      return { html: blocks.join('\n'), plain };
    });
}

function renderLine(line: string): string {
  const heading = HEADING.exec(line)?.[1];
  return heading ? `<b>${renderSpans(heading)}</b>` : renderSpans(line.replace(BULLET, '$1• '));
}

function renderSpans(text: string): string {
  let html = '';
  let end = 0;
  for (const match of text.matchAll(SPAN)) {
    html += escapeHtml(text.slice(end, match.index)) + (renderSpan(match.groups) ?? escapeHtml(match[0]));
    end = match.index + match[0].length;
  }
  return html + escapeHtml(text.slice(end));
}

function renderSpan(groups: Partial<Record<string, string>> = {}): string | null {
  const { code, label, url, both, bold, struck, starred, underscored } = groups;
  if (code) return `<code>${escapeHtml(code)}</code>`;
  if (label && url) return `<a href="${escapeHtml(url)}">${escapeHtml(label)}</a>`;
  if (both) return `<b><i>${renderSpans(both)}</i></b>`;
  if (bold) return `<b>${renderSpans(bold)}</b>`;
  if (struck) return `<s>${renderSpans(struck)}</s>`;
  const italic = starred ?? underscored;
  return italic ? `<i>${renderSpans(italic)}</i>` : null;
}

function escapeHtml(text: string): string {
  return text
    .replaceAll('&', '&amp;')
    .replaceAll('<', '&lt;')
    .replaceAll('>', '&gt;')
    .replaceAll('"', '&quot;');
}
