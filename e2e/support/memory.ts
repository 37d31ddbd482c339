import { expect, onTestFinished } from 'vitest';
import { startModel } from '../stand-ins/model.ts';
import { openChat } from './agent.ts';
import { connect, pair } from './board-client.ts';
import { type BoardOptions, startBoard } from './board.ts';
import { base64, type TestApp } from './engine.ts';
import { startRelay } from './relay.ts';

export const sessionLine = (content: string, ts = 1_800_000_000, role = 'user') =>
  `${JSON.stringify({ role, content, ts })}\n`;

export async function readText(app: TestApp, boardId: string, path: string, sha256?: string) {
  return Buffer.from((await app.call('files.read', { boardId, path, sha256 })).data, 'base64').toString();
}

export function writeText(
  app: TestApp,
  boardId: string,
  path: string,
  text: string,
  baseSha256?: string | null,
) {
  return app.call('files.write', { boardId, path, data: base64(text), baseSha256 });
}

/** The text of every version, newest first. A removal is null. */
export async function versionsOf(app: TestApp, boardId: string, path: string) {
  const versions = await app.call('files.history', { boardId, path });
  return Promise.all(versions.map(({ sha256 }) => (sha256 ? readText(app, boardId, path, sha256) : null)));
}

/** A board that the app reaches through a relay, and whose agent can be made to work while the app is cut off. */
export async function adoptRelayed(app: TestApp, options: BoardOptions = {}) {
  const [board, model] = await Promise.all([
    startBoard({ light: true, ...options }),
    startModel(({ userText, results }) =>
      userText.startsWith('{') && results.length === 0 ? { calls: [JSON.parse(userText)] } : { text: 'ok' },
    ),
  ]);
  const relay = await startRelay(board);
  onTestFinished(() => relay.close());
  let chat = await openChat(await pair(board));
  await chat.client.call('settings.set', { values: { 'llm.baseUrl': model.url, 'llm.dailyTokenCap': '0' } });
  await app.adopt(relay);
  const boardId = board.id;
  const sync = (by = app) => expect.poll(() => by.call('files.sync', { boardId })).toBeDefined();
  await sync();

  return {
    board,
    boardId,
    relay,
    sync,
    say: (text: string) => chat.say(text),
    async agent(name: string, input: object) {
      const { tools } = await chat.say(JSON.stringify({ name, input }));
      expect(tools).toMatchObject([{ isError: false }]);
    },
    async restart() {
      relay.drop();
      chat.client.socket.terminate();
      await board.powerOn();
      chat = await openChat(await connect(board, chat.client.credential));
    },
    async cutOff() {
      relay.isBlocked = true;
      relay.drop();
      await expect.poll(async () => (await app.board(boardId))?.status).not.toBe('online');
    },
    async reconnect() {
      relay.isBlocked = false;
      await sync();
    },
  };
}
