import { once } from 'node:events';
import { expect, onTestFinished, test } from 'vitest';
import WebSocket from 'ws';
import { openConsole } from '../support/board-console.ts';
import { startStockBoard } from '../support/usb.ts';

test("the stand-in's console strips, cuts and splits as stock's does", async () => {
  const board = await startStockBoard();
  const terminal = await openConsole(board);
  const model = () => board.settings.get('llm_config', 'model');
  const type = async (line: string, answer: string) => {
    terminal.clear();
    terminal.write(`${line}\r`);
    await expect.poll(terminal.text).toContain(answer);
  };
  await type('set_model "a模\\n \\"b"', 'Model set.\r\nmimi>  ');
  expect(model()).toBe('a "b');
  await type('set_model -100', 'set_model: invalid option "-1"');
  await type('set_model', 'set_model: missing option <model>');
  await type(`set_model ${'m'.repeat(246)}wifi_status`, 'WiFi connected');
  expect(model()).toBe('m'.repeat(245));

  board.pins.set(4, 1);
  await type('tool_exec gpio_read_all', 'GPIO states: 1=LOW');
  expect(board.pins.read(4).mode).toBe('input');
});

test("the stand-in's gateway sends a reply to the first client that used the chat id", async () => {
  const board = await startStockBoard();
  const join = async () => {
    const socket = new WebSocket(`ws://${board.host}:${board.gatewayPort}/`).on('error', () => undefined);
    const heard: string[] = [];
    onTestFinished(() => socket.terminate());
    socket.on('message', (frame) => heard.push(JSON.parse(String(frame)).content));
    await once(socket, 'open');
    socket.send(JSON.stringify({ type: 'message', content: 'hi', chat_id: 'shared' }));
    return heard;
  };
  const first = await join();
  await expect.poll(() => first).toHaveLength(2);
  const second = await join();
  await expect.poll(() => first).toHaveLength(4);
  expect([first[2], second]).toEqual(['🐱mimi is working...', []]);
});
