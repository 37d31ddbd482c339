import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { page, PAGES, ROOT } from './pages.ts';

test('every link leads to a file, and to a heading in it', () => {
  const broken = PAGES.flatMap(({ path, links }) =>
    links.flatMap((link) => {
      if (link.startsWith('https://')) return [];
      const [file, anchor] = link.split('#');
      const target = file ? join(dirname(path), file) : path;
      const leads = existsSync(join(ROOT, target)) && (!anchor || page(target).anchors.includes(anchor));
      return leads ? [] : `${path}: ${link}`;
    }),
  );
  expect(broken).toEqual([]);
});

test('the README links to every page', () => {
  const { links } = page('README.md');
  expect(PAGES.map(({ path }) => path).filter((path) => !links.includes(path))).toEqual(['README.md']);
});

test('every path of the repository that a page names exists', () => {
  const SOURCE = /^(app|e2e|firmware|resources|scripts|\.ci|\.github)\/[\w./-]*$/;
  const BUILT = /^(firmware\/esp32\/build|resources\/(bin|firmware))\b/;
  const missing = PAGES.flatMap(({ path, spans }) =>
    spans
      .filter((span) => SOURCE.test(span) && !BUILT.test(span))
      .flatMap((span) => (existsSync(join(ROOT, span)) ? [] : `${path}: ${span}`)),
  );
  expect(missing).toEqual([]);
});
