import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { ConsoleSplitter, textOf } from './console-text.ts';

test('text and logs come apart, wherever the logs land and the stream is cut', async () => {
  const text = fc.array(fc.constantFrom('mimi>  ', '记忆', 'I (', '\n', '\r', 'a: b'), { maxLength: 6 });
  const colour = fc.constantFrom(['', ''], ['\x1b[0;32m', '\x1b[0m']);
  const property = fc.property(
    fc.array(fc.tuple(text, colour)),
    fc.integer({ min: 1, max: 64 }),
    (parts, size) => {
      const sent = parts.map(([words, [on, off]], at) => `${words.join('')}${on}I (${at}) tag: 日志${off}\n`);
      const stream = Buffer.from(sent.join('').replaceAll('\n', '\r\n'));
      const splitter = new ConsoleSplitter();
      const pieces = [];
      for (let at = 0; at < stream.length; at += size)
        pieces.push(...splitter.push(stream.subarray(at, at + size)));
      expect(textOf(pieces)).toBe(parts.flatMap(([words]) => words).join(''));
      expect(pieces.flatMap(({ log }) => log ?? [])).toEqual(
        parts.map((_, uptimeMs) => ({ level: 'I', uptimeMs, tag: 'tag', text: '日志' })),
      );
    },
  );
  await fc.assert(property, { seed: 5 });
});
