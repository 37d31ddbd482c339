import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { decodeFeishuFrame } from '../../firmware/core/channels/feishu/frames.ts';
import { toTelegramPieces } from '../../firmware/core/channels/telegram/markup.ts';
import { decodeWireFrame, encodeWireFrame } from '../stand-ins/feishu-frame.ts';
import { visibleText } from '../stand-ins/telegram-html.ts';
import { startTelegram, TELEGRAM_TOKEN } from '../stand-ins/telegram.ts';

const MARKS = [
  '*',
  '**',
  '_',
  '`',
  '```',
  '\n```\n',
  '~~',
  '[',
  '](https://a.test/"',
  ')',
  '<',
  '<b>',
  '&',
  '# ',
  '- ',
  '\n',
  ' ',
];
const LETTERS = ['汉', '𠮷', '😀', '字'.repeat(700), '🐱'.repeat(333)];
const lettersOf = (text: string) => text.replace(/[\0-\x7f•]/g, '');
const utf8 = {
  encode: (text: string) => Buffer.from(text),
  decode: (bytes: Uint8Array) => Buffer.from(bytes).toString(),
};

test('any Markdown becomes messages that Telegram takes, with its Chinese and emoji intact', async () => {
  await fc.assert(
    fc.property(fc.array(fc.constantFrom(...MARKS, ...LETTERS), { maxLength: 150, size: 'max' }), (parts) => {
      const pieces = toTelegramPieces(parts.join(''));
      for (const { html } of pieces) {
        expect(html.isWellFormed()).toBe(true);
        expect([...visibleText(html)].length).toBeLessThanOrEqual(4096);
      }
      expect(lettersOf(pieces.map(({ plain }) => plain).join(''))).toBe(lettersOf(parts.join('')));
      expect(lettersOf(pieces.map(({ html }) => html).join(''))).toHaveLength(
        lettersOf(parts.join('')).length,
      );
    }),
    { seed: 7, numRuns: 200 },
  );
});

test('a Feishu frame from a protobuf library is read, and acknowledged with its 64-bit ids exact', async () => {
  const id = fc.bigInt(0n, 2n ** 64n - 1n).map(String);
  await fc.assert(
    fc.property(
      id,
      id,
      fc.nat(),
      fc.string({ unit: 'grapheme' }),
      fc.uint8Array({ maxLength: 400, size: 'max' }),
      (SeqID, LogID, service, value, payload) => {
        const sent = {
          SeqID,
          LogID,
          service,
          method: 1,
          headers: [{ key: 'trace_id', value }],
          LogIDNew: value,
        };
        const frame = decodeFeishuFrame(encodeWireFrame({ ...sent, payload }), utf8);
        expect([frame.headers.get('trace_id'), [...frame.payload]]).toEqual([value, [...payload]]);
        const { payload: answer, ...echoed } = decodeWireFrame(frame.acknowledgement());
        expect([echoed, utf8.decode(answer!)]).toEqual([sent, '{"code":200}']);
      },
    ),
    { seed: 11 },
  );
});

test.each([
  ['😀'.repeat(4097), 'too long'],
  ['half \ud83d', 'UTF-8'],
  ['1 < 2', 'Unsupported start tag'],
  ['<b><i>x</b></i>', 'Unmatched end tag'],
  ['<b>x', "Can't find end tag"],
  ['<b> </b>', 'empty'],
])('the Telegram stand-in refuses bad message %#', async (text, complaint) => {
  const { url } = await startTelegram();
  const body = JSON.stringify({ chat_id: 1, text, parse_mode: 'HTML' });
  const response = await fetch(`${url}/bot${TELEGRAM_TOKEN}/sendMessage`, { method: 'POST', body });
  expect(await response.json()).toMatchObject({
    error_code: 400,
    description: expect.stringContaining(complaint),
  });
});
