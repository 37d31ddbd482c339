import { expect, test, vi } from 'vitest';
import { ADVICE, fillIn } from '../../api/advice.ts';
import en from './en.json' with { type: 'json' };
import { describeError, localAdvice, speak } from './i18n.ts';
import zh from './zh-CN.json' with { type: 'json' };

const flatten = (messages: object, prefix = ''): [string, string][] =>
  Object.entries(messages).flatMap(([key, value]) =>
    typeof value === 'string' ? [[prefix + key, value]] : flatten(value, `${prefix}${key}.`),
  );
const placeholders = (messages: object) =>
  Object.fromEntries(
    flatten(messages).map(([key, text]) => [key, [...new Set(text.match(/\{\w+\}/g))].sort()]),
  );

test('Chinese has every English message, with the same placeholders', () => {
  expect(placeholders(zh)).toEqual(placeholders(en));
});

test("the engine's advice is shown in Chinese, also inside a longer message", async () => {
  vi.stubGlobal('document', { documentElement: {} });
  const message = `HTTP 401. ${ADVICE.remedy['key-refused']}`;
  expect(localAdvice(message)).toBe(message);
  await speak('zh-CN');
  expect(describeError({ code: 'invalid', message })).toContain('HTTP 401. 服务商不认识这个密钥。');
  expect(localAdvice(fillIn(ADVICE.storage.damaged, 'C:\\a (1)\\$&.db', 'torn'))).toBe(
    'C:\\a (1)\\$&.db 已损坏（torn）。没有删除任何数据。',
  );
  expect(localAdvice(fillIn(ADVICE.update['back-on'], '1.0.0'))).toBe('开发板已回到 1.0.0。');
  for (const [key, english] of flatten(ADVICE))
    expect(localAdvice(english), key).not.toMatch(/[a-z]+ [a-z]+ [a-z]+/);
});
