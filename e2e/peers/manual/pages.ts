import { readdirSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import MarkdownIt from 'markdown-it';

export const ROOT = resolve(import.meta.dirname, '../../..');

export interface Page {
  /** From the root. */
  path: string;
  blocks: { language: string; text: string }[];
  /** The lines of its shell blocks that run `mimifleet`, from that word on. */
  examples: string[];
  /** Its inline code. */
  spans: string[];
  links: string[];
  anchors: string[];
}

function readPage(path: string): Page {
  const tokens = new MarkdownIt().parse(readFileSync(join(ROOT, path), 'utf8'), {});
  const inline = tokens.flatMap(({ children }) => children ?? []);
  const blocks = tokens
    .filter(({ type }) => type === 'fence')
    .map(({ info, content }) => ({ language: info, text: content }));
  const headings = tokens.filter((_, index) => tokens[index - 1]?.type === 'heading_open');
  return {
    path,
    blocks,
    examples: blocks
      .filter(({ language }) => language === 'sh')
      .flatMap(({ text }) => text.split('\n'))
      .flatMap((line) => /^(?:npx )?(mimifleet .*?)(?: +# .*)?$/.exec(line)?.[1] ?? []),
    spans: inline.filter(({ type }) => type === 'code_inline').map(({ content }) => content),
    links: inline.flatMap((token) => token.attrGet('href') ?? token.attrGet('src') ?? []).map(String),
    anchors: headings.map(({ children }) =>
      anchorOf((children ?? []).map(({ content }) => content).join('')),
    ),
  };
}

/** As GitHub makes them. */
function anchorOf(heading: string): string {
  return heading
    .toLowerCase()
    .replace(/[^\p{L}\d _-]/gu, '')
    .replaceAll(' ', '-');
}

export const PAGES: Page[] = [
  'README.md',
  'CHANGELOG.md',
  ...readdirSync(join(ROOT, 'docs')).flatMap((name) => (name.endsWith('.md') ? `docs/${name}` : [])),
].map(readPage);

export function page(path: string): Page {
  const found = PAGES.find((one) => one.path === path);
  if (!found) throw new Error(`The manual has no page ${path}.`);
  return found;
}
