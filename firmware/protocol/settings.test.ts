import { expect, test } from 'vitest';
import { effectiveValue, normaliseSettings, redirectedSecrets, SETTING_KEYS, SETTINGS } from './settings.ts';

test('every setting has a place of its own in NVS, and a default that it would accept', () => {
  expect(new Set(SETTING_KEYS.map((key) => SETTINGS[key].nvs.join('/'))).size).toBe(SETTING_KEYS.length);
  for (const key of SETTING_KEYS) {
    for (const name of SETTINGS[key].nvs) expect(name.length).toBeLessThanOrEqual(15);
    expect(() => normaliseSettings({ [key]: effectiveValue(key, {}) })).not.toThrow();
  }
});

test.each([
  ['llm.apiKey', '\ufeff sk-1\r\n', 'sk-1'],
  ['llm.provider', 'OpenAI', 'openai'],
  ['llm.baseUrl', 'HTTP://Ollama.local:11434/v1/', 'http://ollama.local:11434/v1'],
  ['telegram.allow', '1, -2\n1；3', '1,-2,3'],
  ['gpio.allowed', '5, 1 - 3', '1,2,3,5'],
  ['gpio.allowed', 'None', 'none'],
  ['proxy.port', '08080', '8080'],
  ['timezone', 'utc', 'UTC0'],
  ['timezone', '<+0545>-5:45', '<+0545>-5:45'],
  ['timezone', '<-02>2<-01>,M3.5.0/-1,M10.5.0/0', '<-02>2<-01>,M3.5.0/-1,M10.5.0/0'],
])('%s takes %j as %j', (key, typed, stored) => {
  expect(normaliseSettings({ [key]: typed })).toEqual({ [key]: stored });
});

test.each([
  ['llm.apikey', 'x', 'There is no setting "llm.apikey"'],
  ['llm.apiKey', 'sk\r\nX-Other: 1', 'only ASCII'],
  ['llm.apiKey', '********', 'its mask'],
  ['llm.model', 'a\nb', 'a line break'],
  ['llm.provider', 'ollama', 'anthropic or openai'],
  ['llm.baseUrl', 'api.example.test', 'must look like'],
  ['llm.baseUrl', 'https://user:secret@example.test', 'no user name'],
  ['telegram.token', '1:a/../b', 'only letters'],
  ['telegram.allow', '@name', 'must be ids'],
  ['wifi.ssid', '网'.repeat(11), 'is 33 bytes long, and the limit is 32'],
  ['gpio.allowed', '1-21', 'pin 19, which is reserved for USB'],
  ['gpio.allowed', '23', 'which the chip lacks'],
  ['timezone', 'Europe/Berlin', 'POSIX TZ'],
  ['timezone', 'UTC+8', 'ambiguous'],
])('%s refuses %j', (key, typed, reason) => {
  expect(() => normaliseSettings({ [key]: typed })).toThrow(reason);
});

test('each base URL takes its own secret with it', () => {
  const moved = (key: string) => redirectedSecrets({}, { [key]: 'http://127.0.0.1:9' });
  expect(SETTING_KEYS.filter((key) => key.endsWith('Url')).flatMap(moved)).toEqual([
    'llm.apiKey',
    'telegram.token',
    'feishu.appSecret',
    'search.braveKey',
    'search.tavilyKey',
  ]);
});

test('a Wi-Fi name or password keeps its spaces, but not what an editor adds to a file', () => {
  expect(normaliseSettings({ 'wifi.ssid': 'Café ', 'wifi.password': '\ufeff open sesame\r\n' })).toEqual({
    'wifi.ssid': 'Café ',
    'wifi.password': ' open sesame',
  });
});
