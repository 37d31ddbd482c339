import { expect, test } from 'vitest';
import { FEISHU_APP, startFeishu } from '../stand-ins/feishu.ts';
import {
  afterWaiting,
  FEISHU_OWNER,
  feishuValues,
  startChannelBoard,
  type ChannelOptions,
} from '../support/channel-board.ts';

async function startFeishuBoard(options: ChannelOptions = {}) {
  const feishu = await startFeishu();
  const values = { ...feishuValues(feishu), ...options.values };
  return {
    feishu,
    replies: () => feishu.texts(FEISHU_OWNER),
    ...(await startChannelBoard({ ...options, values })),
  };
}

test("a message in fragments that cut its characters is acknowledged and answered in stock's chat", async () => {
  const { board, feishu, replies } = await startFeishuBoard();
  const text = '你好😀'.repeat(200);
  feishu.receive(FEISHU_OWNER, text, { fragments: 23 });
  await expect.poll(replies).toEqual([`echo: ${text}`]);
  await expect.poll(feishu.unacknowledged).toBe(0);
  expect(board.files.paths()).toContain(`sessions/tg_${FEISHU_OWNER}.jsonl`);
});

test('a message delivered twice runs once, and one token serves both replies', async () => {
  const { feishu, replies } = await startFeishuBoard();
  feishu.receive(FEISHU_OWNER, 'one', { messageId: 'om_1' });
  feishu.receive(FEISHU_OWNER, 'one', { messageId: 'om_1' });
  feishu.receive(FEISHU_OWNER, 'two');
  await expect.poll(replies).toEqual(['echo: one', 'echo: two']);
  expect(feishu.tokensIssued).toBe(1);
});

test('a stranger in a group is a request, and approval lets both in', async () => {
  const { feishu, model, answerRequest } = await startFeishuBoard();
  feishu.receive('ou_new', 'hi', { group: 'oc_class' });
  expect(await answerRequest(true)).toContain('Feishu user ou_new in group oc_class');
  expect(model.requests).toEqual([]);
  feishu.receive('ou_new', 'again', { group: 'oc_class' });
  await expect.poll(() => feishu.texts('oc_class').slice(1)).toEqual(['echo: again']);
});

test('a send is tried again after a stale token or a server error, and arrives once', async () => {
  const { board, feishu, replies } = await startFeishuBoard();
  feishu.lateFaults.push({ status: 502, body: 'Bad Gateway' });
  feishu.receive(FEISHU_OWNER, 'one');
  await expect.poll(replies).toHaveLength(1);
  feishu.expireToken();
  feishu.receive(FEISHU_OWNER, 'two');
  await expect.poll(afterWaiting(board, replies)).toEqual(['echo: one', 'echo: two']);
});

test('a long reply arrives whole, and cannot call everyone', async () => {
  const text = '汉😀'.repeat(6000);
  const { feishu, replies } = await startFeishuBoard({
    script: () => ({ text: `${text}<at user_id="all">` }),
  });
  feishu.receive(FEISHU_OWNER, 'go');
  await expect.poll(() => replies().join('')).toBe(`${text}<\u200bat user_id="all">`);
  expect(replies()).toHaveLength(2);
});

test('a connection that closes or goes silent is replaced', async () => {
  const { board, feishu } = await startFeishuBoard();
  await expect.poll(() => feishu.pings).toBe(1);
  feishu.dropConnections();
  await expect.poll(afterWaiting(board, () => feishu.pings, 1000)).toBeGreaterThan(1);
  const { connections } = feishu;
  feishu.answersPings = false;
  await expect.poll(afterWaiting(board, () => feishu.connections, 20_000)).toBeGreaterThan(connections);
});

test('wrong credentials are named, the right ones connect at once, and clearing them disconnects', async () => {
  const { feishu, notices, set } = await startFeishuBoard({ values: { 'feishu.appSecret': 'wrong' } });
  await expect.poll(notices).toContain('Check feishu.appId and feishu.appSecret');
  await set({ 'feishu.appSecret': FEISHU_APP.secret });
  await expect.poll(feishu.isConnected).toBe(true);
  await set({ 'feishu.appSecret': '' });
  await expect.poll(feishu.isConnected).toBe(false);
});
