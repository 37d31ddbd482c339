import { createHash } from 'node:crypto';
import { expect, test } from 'vitest';
import { connect } from '../support/board-client.ts';
import { FAILED, PROMPT, startTerminal } from './console-terminal.ts';

test('a line can be edited, and ends once on CR, LF or both', async () => {
  const { board, port, type } = await startTerminal();
  await type('memory_write a🐱\x7f\x1b[A\x1bOP好x\b\n');
  expect(board.files.text('memory/MEMORY.md')).toBe('a好');
  await type('junk\x15memory_write b\r\n');
  expect(board.files.text('memory/MEMORY.md')).toBe('b');
  expect(port.text().split(PROMPT)).toHaveLength(2);
  expect((await type('@mim\r')).echo).toBe('@mim');
  expect((await type('set_wifi "a b" pass\r')).echo).toBe('set_wifi "a b" ****');
});

test('no part of an overlong or non-UTF-8 line runs', async () => {
  const { board, run, type } = await startTerminal({ light: true, files: { 'memory/MEMORY.md': 'kept' } });
  expect(await run(`memory_write ${'x'.repeat(20_000)} restart`)).toBe(
    `The line is over 16448 characters, and was not run.${FAILED}`,
  );
  expect((await type(Buffer.from('memory_write \xc4\xe3\xba\xc3\r', 'latin1'))).output).toContain(
    'not UTF-8',
  );
  expect(board.files.text('memory/MEMORY.md')).toBe('kept');
});

// Framed by hand from docs/protocol.md, so that a mistake in the shared code cannot cancel out.
function frame(request: object, attachment?: Buffer) {
  const json = Buffer.from(JSON.stringify({ jsonrpc: '2.0', ...request }));
  const length = Buffer.alloc(4);
  length.writeUInt32LE(json.length);
  const base64 = (attachment ? Buffer.concat([length, json, attachment]) : json).toString('base64');
  return `@mimi:${attachment ? 'B' : 'T'}${base64}:${base64.length};\n`;
}

const messagesIn = (text: string) =>
  [...text.matchAll(/@mimi:T(.*):\d+;\n/g)].map(([, base64]) =>
    JSON.parse(Buffer.from(base64!, 'base64').toString()),
  );

test('management runs over the console, unechoed and without auth, and can pair for the network', async () => {
  const { board, port, run } = await startTerminal({ pairable: false });
  const content = Buffer.alloc(65_536, '猫');
  const sha256 = createHash('sha256').update(content).digest('hex');
  port.clear();
  port.write(
    frame(
      { id: 1, method: 'files.write', params: { path: 'big.md', offset: 0, size: 65_536, sha256 } },
      content,
    ),
  );
  port.write(frame({ id: 2, method: 'status' }).replace('Jq', ''));
  port.write(frame({ id: 3, method: 'status' }).slice(0, 20));
  port.write(frame({ id: 4, method: 'pair', params: { name: 'By USB' } }));

  await expect
    .poll(() => messagesIn(port.text()))
    .toMatchObject([
      { id: 1, result: {} },
      { id: null, error: { code: -32700 } },
      { id: 4, result: { credential: expect.any(String) } },
    ]);
  expect(port.text()).not.toMatch(/@mimi:B|mimi>/);
  expect(board.files.get('big.md')).toEqual(content);
  await connect(board, messagesIn(port.text())[2].result.credential);
  expect(await run('pairing_list')).toBe('1. By USB');
});

test('notifications on the console stop once the app has gone', async () => {
  const { board, port, run } = await startTerminal({ light: true });
  port.write(frame({ id: 1, method: 'subscribe', params: { afterLog: 0, afterSample: 0, now: 0 } }));
  await expect.poll(() => messagesIn(port.text())[1]).toMatchObject({ method: 'telemetry' });
  await board.advance(60_000);
  port.write('\r');
  await expect.poll(port.text).toMatch(/\r\nmimi> {2}$/);
  port.clear();
  await board.advance(20_000);
  port.write('version\r');
  await expect.poll(port.text).toContain('Uptime');
  expect(port.text()).not.toContain('@mimi:');
  expect(await run('pairing_list')).toBe('No pairings.');
});
