import assert from 'node:assert';
import { decodeText, fromEditable, toEditable } from '../../../app/renderer/memory/text-file.ts';
import { renderMarkdown } from '../../../app/renderer/shared/markdown.ts';
import { ofText, type Target } from './target.ts';

const LINK = String.raw`a href="https?://[^"]*" title="[^"]*" target="_blank" rel="noopener noreferrer"`;
const PLAIN = '/?(a|p|br|hr|h[1-6]|em|strong|s|ul|ol|li|blockquote|pre|code|table|thead|tbody|tr|th|td)';
const WITH_ATTRIBUTE = String.raw`ol start="\d+"|code class="[^"]*"|table tabindex="0"|t[hd] data-align="\w+"`;
const OTHER_TAG = new RegExp(`<(?!(${LINK}|${PLAIN}|${WITH_ATTRIBUTE})>).{0,80}`, 'i');

/** What the window makes of text from boards and models. */
export const PAGE: Record<string, Target> = {
  'Markdown in the window': ofText(
    [
      '# A\n**b** _c_ `d` <b>e</b> [f](https://example.test/ "g") ![h](https://example.test/i) <https://example.test>',
      '2. a\n   - b\n> c\n\n```js\nd\n```\n\n| e | f |\n|:-:|--:|\n| 1 | [2][r] |\n\n[r]: javascript:x',
    ],
    (text) => assert.equal(OTHER_TAG.exec(renderMarkdown(text))?.[0], undefined),
    { cost: 2 },
  ),
  'text files in the editor': {
    shape: 'text',
    seeds: ['\ufeff# Notes\r\n\r\n- tea\n- 内存\r- tea\r\nend'],
    cost: 2,
    run(input) {
      const text = decodeText(input);
      if (text !== null) assert(input.equals(Buffer.from(fromEditable(toEditable(text), text))));
    },
  },
};
