import { expect, test } from 'vitest';
import { LogSecrets } from './log-secrets.ts';

const FEISHU_SECRET = 'q7GkT2mVx9LbR4cWn8ZsH3dJf6YpA1eU';

test.each([
  ['feishu', `Token refused: {"msg":"bad ${FEISHU_SECRET}"}`, 'Token refused: {"msg":"bad ********"}'],
  ['feishu_bot', `Cut short: ${FEISHU_SECRET.slice(0, 12)}`, 'Cut short: ********'],
  ['mimi', `Feishu refused ${FEISHU_SECRET.toLowerCase()}`, 'Feishu refused ********'],
  ['http', `Body: "${FEISHU_SECRET}"`, 'Body: "********"'],
  ['llm', 'Refused abcd-0123456789, twice', 'Refused ********, twice'],
])('under the tag %s, %s is masked', (tag, text, expected) => {
  const secrets = new LogSecrets();
  secrets.learn([{ key: 'llm.apiKey', value: 'abcd****', masked: true, source: 'nvs' }]);
  expect(secrets.hide({ tag, text })).toBe(expected);
});

test.each([
  ['feishu', 'WebSocket disconnected: ESP_ERR_HTTP_CONNECT, code 99991663'],
  ['app_init', 'ELF file SHA256: 0123456789abcdef0123456789abcdef'],
  ['session', 'Session: tg_123456789012.jsonl'],
])('under the tag %s, %s is left alone', (tag, text) => {
  expect(new LogSecrets().hide({ tag, text })).toBe(text);
});
