import { hash } from 'node:crypto';
import { once } from 'node:events';
import { expect, onTestFinished, test } from 'vitest';
import { WebSocket } from 'ws';
import { readDump } from '../../app/simulator/dump.ts';
import { startAgent } from '../support/agent.ts';
import { fixturePath, readFixture } from './fixtures.ts';

/** The dump's files without its settings, which name real services. */
async function startOnStockFiles() {
  const { files } = await readDump(fixturePath('stock-board'));
  const manifest: { path: string; sha256: string }[] = readFixture('stock-board').manifest.files;
  const agent = await startAgent(undefined, {
    board: { files: Object.fromEntries(files) },
    settings: { 'gateway.open': 'true' },
  });
  return { ...agent, manifest };
}

test('a stock board keeps every file byte for byte through a boot and a turn', async () => {
  const { board, model, manifest, say } = await startOnStockFiles();
  await say('hello');
  expect(model.requests.at(-1)!.system).toContain(board.files.text('memory/MEMORY.md')!.slice(0, 200));
  const changed = manifest.filter(({ path, sha256 }) => hash('sha256', board.files.get(path)!) !== sha256);
  expect(changed).toEqual([]);
});

test("a gateway client continues its own stock history, and cannot take up a Telegram chat's", async () => {
  const { board, model, manifest } = await startOnStockFiles();
  const socket = new WebSocket(`ws://${board.host}:${board.gatewayPort}/`);
  onTestFinished(() => socket.terminate());
  await once(socket, 'open');
  const messagesSeen = async (file: RegExp) => {
    const [chatId] = manifest.flatMap(({ path }) => file.exec(path)?.[1] ?? []);
    socket.send(JSON.stringify({ type: 'message', content: chatId, chat_id: chatId }));
    const request = () => model.requests.find(({ userText }) => userText === chatId);
    await expect.poll(request).toBeDefined();
    return request()!.messages.length;
  };
  expect(await messagesSeen(/^sessions\/tg_(ws_\d+)\.jsonl$/)).toBeGreaterThan(1);
  expect(await messagesSeen(/^sessions\/tg_(\d+)\.jsonl$/)).toBe(1);
});
