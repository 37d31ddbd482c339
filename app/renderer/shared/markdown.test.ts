import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { renderMarkdown } from './markdown.ts';

const HARMLESS_TAG =
  /^<(\/?(p|br|hr|em|s|strong|code|pre|blockquote|[ou]l|li|h\d|table|thead|tbody|tr|t[hd]|a)|table tabindex="0"|ol start="\d+"|code class="[^"]*"|a href="https?:\/\/[^"]*" title="[^"]*" target="_blank" rel="noopener noreferrer")>$/;

test('no text yields a tag or attribute that could run or fetch anything', async () => {
  const fragment = fc.constantFrom(
    ...[
      '<script>',
      '<img src=x onerror=f()>',
      '![a](https://a.test/b)',
      '[a](',
      '![',
      '](',
      ')',
      '[a]',
      '[a]: ',
    ],
    ...[
      'javascript:f()',
      'JaVa&#115;cript:f()',
      'data:text/html,a',
      'file:///a',
      '//a.test',
      'https://a.test/',
    ],
    ...['"', ' "title"', '<', '>', '`', '```', '\n', '\n\n', '*', '- ', '# ', ' onclick=f()'],
  );
  await fc.assert(
    fc.property(fc.array(fragment, { maxLength: 12 }), (fragments) => {
      const tags = renderMarkdown(fragments.join('')).match(/<[^>]*>/g) ?? [];
      expect(tags.filter((tag) => !HARMLESS_TAG.test(tag))).toEqual([]);
    }),
    { seed: 1, numRuns: 2000 },
  );
});

test('a link shows where it really leads', () => {
  expect(renderMarkdown('[bank](https://other.test/ "https://bank.test")')).toContain(
    'title="https://other.test/"',
  );
});

test('a table keeps its alignment without a style attribute', () => {
  expect(renderMarkdown('|a|b|\n|-|-:|\n|1|2|')).toContain('<td>1</td>\n<td data-align="right">2</td>');
});
