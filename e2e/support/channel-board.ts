import { once } from 'node:events';
import { expect, onTestFinished } from 'vitest';
import { WebSocket, type ClientOptions } from 'ws';
import { seeded } from '../../app/simulator/seeds.ts';
import type { InboxItem } from '../../firmware/protocol/records.ts';
import type { SettingValues } from '../../firmware/protocol/settings.ts';
import { FEISHU_APP } from '../stand-ins/feishu.ts';
import type { Script } from '../stand-ins/model-script.ts';
import { startModel } from '../stand-ins/model.ts';
import { startTelegram, TELEGRAM_TOKEN } from '../stand-ins/telegram.ts';
import { connect, pair } from './board-client.ts';
import { startBoard, type BoardOptions, type TestBoard } from './board.ts';

/** A Telegram user on the allow-list. Like many real ids, it needs more than 32 bits. */
export const OWNER = 7_000_000_001;
export const FEISHU_OWNER = 'ou_owner';

export interface ChannelOptions extends BoardOptions {
  script?: Script;
  values?: SettingValues;
}

export const telegramValues = ({ url }: { url: string }): SettingValues => ({
  'telegram.baseUrl': url,
  'telegram.token': TELEGRAM_TOKEN,
  'telegram.allow': `${OWNER}`,
});

export const feishuValues = ({ url }: { url: string }): SettingValues => ({
  'feishu.baseUrl': url,
  'feishu.appId': FEISHU_APP.id,
  'feishu.appSecret': FEISHU_APP.secret,
  'feishu.allow': FEISHU_OWNER,
});

/** A board with a scripted model, and what its owner sees and does in the app. */
export async function startChannelBoard({ script, values, settings = [], ...options }: ChannelOptions = {}) {
  const model = await startModel(script);
  const seeds = seeded({ 'llm.baseUrl': model.url, ...values });
  const board = await startBoard({ ...options, settings: [...seeds, ...settings] });

  let link: { boots: number; client: ReturnType<typeof pair> } | undefined;
  function app() {
    const { boots } = board.counters;
    if (link?.boots !== boots) {
      link = {
        boots,
        client: link?.client.then(({ credential }) => connect(board, credential)) ?? pair(board),
      };
    }
    return link.client;
  }
  const inbox = async (kind: InboxItem['kind']) =>
    (await (await app()).call('inbox.list')).items.filter((item) => item.kind === kind);

  return {
    board,
    model,
    app,
    inbox,
    notices: async () => (await inbox('notice')).map(({ text }) => text).join('\n'),
    set: async (changes: SettingValues) => (await app()).call('settings.set', { values: changes }),
    /** Waits for the one request of a stranger, answers it and gives its text. */
    async answerRequest(approve: boolean) {
      await expect.poll(() => inbox('sender')).toHaveLength(1);
      const [request] = await inbox('sender');
      await (await app()).call('inbox.answer', { id: request!.id, approve });
      return request!.text;
    },
  };
}

export async function startTelegramBoard(options: ChannelOptions = {}) {
  const telegram = await startTelegram();
  const values = { ...telegramValues(telegram), ...options.values };
  return { telegram, ...(await startChannelBoard({ ...options, values })) };
}

/** For `expect.poll`: each look first moves the board's time on, past whatever back-off it is in. */
export const afterWaiting =
  <Value>(board: TestBoard, look: () => Value, stepMs = 5000) =>
  () =>
    board.advance(stepMs).then(look);

/** A model that echoes, but holds its answers back until `release`. */
export function heldEcho() {
  const { promise, resolve: release } = Promise.withResolvers<undefined>();
  const script: Script = ({ userText }) => promise.then(() => ({ text: `echo: ${userText}` }));
  return { script, release: () => release(undefined) };
}

export async function openGateway(board: TestBoard, query = '', options?: ClientOptions) {
  const socket = new WebSocket(`ws://${board.host}:${board.gatewayPort}/${query}`, options);
  const frames: { type: string; content: string; chat_id?: string; error?: string }[] = [];
  socket.on('message', (frame) => frames.push(JSON.parse(`${frame}`)));
  socket.on('error', () => socket.terminate());
  const closed = new Promise((resolve) => socket.on('close', (code, reason) => resolve(`${code} ${reason}`)));
  onTestFinished(() => socket.terminate());
  await once(socket, 'open');
  return {
    socket,
    frames,
    closed,
    say: (content: unknown, chat_id?: unknown) =>
      socket.send(JSON.stringify({ type: 'message', content, chat_id })),
    /** The final ones. */
    replies: () => frames.map(({ content }) => content).filter((text) => text !== '🐱mimi is working...'),
  };
}
