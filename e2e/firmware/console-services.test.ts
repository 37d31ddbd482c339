import { expect, test } from 'vitest';
import { startFeishu } from '../stand-ins/feishu.ts';
import { startModel } from '../stand-ins/model.ts';
import { SEARCH_KEY, startSearch } from '../stand-ins/search.ts';
import { pair } from '../support/board-client.ts';
import type { BoardOptions } from '../support/board.ts';
import { FEISHU_OWNER, feishuValues } from '../support/channel-board.ts';
import { FAILED, startTerminal } from './console-terminal.ts';

async function startWith(values: object, options?: BoardOptions) {
  const terminal = await startTerminal(options);
  const client = await pair(terminal.board);
  await client.call('settings.set', { values });
  return { ...terminal, client };
}

test('feishu_send reaches an allowed chat, and no other', async () => {
  const feishu = await startFeishu();
  const { run } = await startWith(feishuValues(feishu));
  expect(await run(`feishu_send ${FEISHU_OWNER} "你好 there"`)).toBe('feishu_send status: ESP_OK');
  expect(await run('feishu_send ou_other hi')).toBe(`feishu_send status: ESP_FAIL${FAILED}`);
  expect([feishu.texts(FEISHU_OWNER), feishu.texts('ou_other')]).toEqual([['你好 there'], []]);
});

test("web_search prints results in stock's form", async () => {
  const { url, queries } = await startSearch([{ title: '天气', url: 'https://example.test', text: 'Rain' }]);
  const { run } = await startWith({ 'search.braveUrl': url, 'search.braveKey': SEARCH_KEY });
  expect(await run('web_search 北京 weather')).toBe(
    'web_search status: ESP_OK\n1. 天气\n   https://example.test\n   Rain\n\n',
  );
  expect(queries).toEqual(['brave: 北京 weather']);
});

test('heartbeat_trigger starts a turn when there is a task', async () => {
  const model = await startModel();
  const { run } = await startWith({ 'llm.baseUrl': model.url }, { files: { 'HEARTBEAT.md': '- [ ] Look' } });
  expect(await run('heartbeat_trigger')).toBe(
    'Checking HEARTBEAT.md...\nHeartbeat: agent prompted with pending tasks.',
  );
  await expect
    .poll(() => model.requests)
    .toMatchObject([{ userText: expect.stringContaining('HEARTBEAT.md') }]);
});

test('local time is as `date` gives it, in whole and broken hours on both sides of the world', async () => {
  const { run, client } = await startWith({}, { clock: Date.parse('2027-06-30T23:30Z') });
  for (const [timezone, expected] of [
    ['UTC0', '2027-06-30 23:30 UTC (Wednesday)'],
    ['PST8PDT,M3.2.0,M11.1.0', '2027-06-30 16:30 PDT (Wednesday)'],
    ['NST3:30NDT,M3.2.0,M11.1.0', '2027-06-30 21:00 NDT (Wednesday)'],
    ['IST-5:30', '2027-07-01 05:00 IST (Thursday)'],
    ['<+08>-8', '2027-07-01 07:30 +08 (Thursday)'],
    ['AEST-10AEDT,M10.1.0,M4.1.0/3', '2027-07-01 09:30 AEST (Thursday)'],
    ['<-03>3', '2027-06-30 20:30 -03 (Wednesday)'],
  ]) {
    await client.call('settings.set', { values: { timezone } });
    const output = await run('tool_exec get_current_time');
    expect(output.replace(/\d:\d\d /, '0 ')).toBe(`tool_exec status: ESP_OK\n${expected}`);
  }
});
