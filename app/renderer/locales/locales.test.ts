import { expect, test } from 'vitest';
import en from './en.json' with { type: 'json' };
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
