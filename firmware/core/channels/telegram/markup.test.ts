import { expect, test } from 'vitest';
import { toTelegramPieces } from './markup.ts';

test.each([
  ['**bold**, *soft*, _soft_, ~~gone~~', '<b>bold</b>, <i>soft</i>, <i>soft</i>, <s>gone</s>'],
  ['**very *very* bold** ***both***', '<b>very <i>very</i> bold</b> <b><i>both</i></b>'],
  ['这是**重点**内容', '这是<b>重点</b>内容'],
  ['## Plan\n- one\n  * two', '<b>Plan</b>\n• one\n  • two'],
  ['`a<b && **c**`', '<code>a&lt;b &amp;&amp; **c**</code>'],
  ['```c\nif (a < b) *p = *q;\n```\ndone', '<pre>if (a &lt; b) *p = *q;</pre>\ndone'],
  [
    '[C](https://example.org/C_(language)?a="b")',
    '<a href="https://example.org/C_(language)?a=&quot;b&quot;">C</a>',
  ],
  ['<b>typed</b>', '&lt;b&gt;typed&lt;/b&gt;'],
])('%j is shown as %j', (markdown, html) => {
  expect(toTelegramPieces(markdown)).toEqual([{ html, plain: markdown }]);
});

test.each([
  'gpio_read_all and cron_add',
  '2*3*4, 2 * 3 * 4 and 2**3 + 2**4',
  '__init__',
  'https://example.org/_a_/b',
  '[run](javascript:run())',
  '**never closed',
])('%j is left as it is', (text) => {
  expect(toTelegramPieces(text)[0]?.html).toBe(text);
});

test('a code block that is cut carries on in the next message', () => {
  const pieces = toTelegramPieces(`\`\`\`\n${'x = *p;\n'.repeat(700)}\`\`\``);
  expect(pieces).toHaveLength(2);
  for (const { html } of pieces) expect(html).toMatch(/^<pre>x = \*p;[^<]*<\/pre>$/);
});
