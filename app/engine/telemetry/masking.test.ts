import { expect, test } from 'vitest';
import { masked } from './masking.ts';

const KEY = 'Ab3_'.repeat(9);

test.each([
  [`key sk-ant-api03-${KEY} refused`, 'key ******** refused'],
  [`GET /bot123456789:${KEY}/getUpdates`, 'GET /bot********/getUpdates'],
  [`Authorization: Bearer ${KEY}`, 'Authorization: Bearer ********'],
  [`x-api-key: ${KEY}, next`, 'x-api-key: ********, next'],
  ['{"app_secret":"a \\"b\\" c","id":1}', '{"app_secret":********,"id":1}'],
  ['ssid=home password=two words', 'ssid=home password=********'],
  ['via http://me:p@ss@proxy.test:8080/', 'via http://me:********@proxy.test:8080/'],
  ['set_wifi home "two words"', 'set_wifi ********'],
])('%s is masked', (line, expected) => expect(masked(line)).toBe(expected));

test.each([
  'Used tokens: 1200 in, 80 out',
  'task-scheduler-has-started-again',
  'at 12:30:01 on http://host.test:80/a',
])('%s is left alone', (line) => expect(masked(line)).toBe(line));
