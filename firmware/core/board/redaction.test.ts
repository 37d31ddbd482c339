import { expect, test } from 'vitest';
import { withoutSecret } from './redaction.ts';

const KEY = 'a1b2c3d4/e5f6+g7h8i9j0=';

test.each([
  [`Wrong key: ${KEY}.`, 'Wrong key: [key].'],
  [`GET /v1?k=${encodeURIComponent(KEY)} failed`, 'GET [key] failed'],
  [`{"seen":"${KEY.replace('/', '\\/')}"}`, '{"seen":"[key]"}'],
  [`The key (${KEY.slice(0, 12)}…) has expired`, 'The key ([key]) has expired'],
  ['No model claude-opus-4-6, request req_011CabcDEF', 'No model claude-opus-4-6, request req_011CabcDEF'],
])('%s is quoted as %s', (words, quoted) => {
  expect(withoutSecret(words, KEY)).toBe(quoted);
});
