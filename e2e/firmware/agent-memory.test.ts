import { hash } from 'node:crypto';
import { expect, test } from 'vitest';
import { openChat, startAgent, startToolUser } from '../support/agent.ts';
import { connect } from '../support/board-client.ts';
import { startBoard } from '../support/board.ts';

const SESSION = 'sessions/app_main.jsonl';

/** Exchanges as stock writes them, of about 200 bytes each. */
function history(count: number) {
  const line = (role: string, content: string) => `${JSON.stringify({ role, content, ts: 1 })}\n`;
  return Array.from(
    { length: count },
    (_, n) => line('user', `q${n}`) + line('assistant', `a${n} ${'字'.repeat(40)}`),
  ).join('');
}

test('the prompt holds personality, memory, three days of notes from both places, and the skills', async () => {
  const files = {
    'config/SOUL.md': 'my-soul',
    'config/USER.md': 'my-user',
    'memory/MEMORY.md': 'my-memory',
    'memory/2027-03-01.md': 'note-today',
    'memory/daily/2027-02-28.md': 'note-yesterday',
    'memory/2027-02-27.md': 'note-before',
    'memory/2027-02-26.md': 'note-too-old',
  };
  const { model, say } = await startAgent(undefined, {
    board: { files, clock: Date.parse('2027-02-28T17:00:00Z') },
    settings: { timezone: 'CST-8' },
  });
  await say('hi');
  const { system } = model.requests[0];
  expect(system.match(/(my|note)-[\w-]+/g)).toEqual(Object.values(files).slice(0, -1));
  expect(system).toContain('Today is Monday, 2027-03-01');
  expect(system.match(/^- .* \(\/spiffs\/skills\/.*\): \w.*\.$/gm)).toHaveLength(4);
});

test('default files are installed only where absent, and a deleted one stays deleted', async () => {
  const board = await startBoard({ files: { 'skills/weather.md': 'mine', 'config/SOUL.md': '' } });
  expect(board.files.paths()).toHaveLength(7);
  expect(['skills/weather.md', 'config/SOUL.md'].map((path) => board.files.text(path))).toEqual(['mine', '']);
  board.files.delete('skills/gpio-control.md');
  await board.reset();
  expect(board.files.paths()).toHaveLength(6);
});

test("stock's history continues past a long line, a foreign one and a torn end", async () => {
  const long = JSON.stringify({ role: 'user', content: 'x'.repeat(5000), ts: 1 });
  const stock = `${history(30)}${long}\r\nnull\n{"role":"assistant","content":"long","ts":1}\n{"role":"user","con`;
  const { board, model, send, finish } = await startAgent(undefined, {
    board: { files: { [SESSION]: stock } },
  });
  await finish(await send('hi', 'turn-1'));

  const contents = model.requests[0].messages.map(({ content }) => content);
  expect([contents[0], ...contents.slice(18)]).toEqual(['q21', 'x'.repeat(5000), 'long', 'hi']);
  const text = board.files.text(SESSION)!;
  expect(text.startsWith(`${stock}\n`)).toBe(true);
  expect(
    text
      .slice(stock.length)
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line)),
  ).toEqual([
    { role: 'user', content: 'hi', ts: expect.any(Number), turn: 'turn-1' },
    { role: 'assistant', content: 'echo: hi', ts: expect.any(Number), turn: 'turn-1' },
  ]);
});

test('a long history is read from its tail, and trimmed only once the app has synced it', async () => {
  const { board, client, say, inbox } = await startAgent(undefined, {
    board: { files: { [SESSION]: history(3000) } },
  });
  const before = board.counters.flashBytesRead;
  await say('one');
  expect(board.counters.flashBytesRead - before).toBeLessThan(16 * 1024);
  const whole = board.files.get(SESSION)!;
  expect(whole.toString().startsWith(history(3000))).toBe(true);

  await client.call('files.synced', {
    files: [{ path: SESSION, size: whole.length, sha256: hash('sha256', whole) }],
  });
  await say('two');
  const kept = board.files
    .text(SESSION)!
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line).content);
  expect(kept.length).toBeLessThan(1000);
  expect(kept.slice(-4)).toEqual(['one', 'echo: one', 'two', 'echo: two']);
  expect(await inbox()).toEqual([]);
});

test('past 70% of the flash an unsynced history is trimmed, and the gap is reported', async () => {
  const { board, say, inbox } = await startAgent(undefined, {
    board: { files: { 'sessions/tg_1.jsonl': history(3000) } },
  });
  board.fillFlash(board.files.usage().totalBytes * 0.29);
  await say('hi');
  expect(history(3000).endsWith(`\n${board.files.text('sessions/tg_1.jsonl')}`)).toBe(true);
  expect(await inbox()).toMatchObject([{ text: expect.stringMatching(/70%.*tg_1\.jsonl.*\d+ KB/) }]);
});

test('a full flash gives a clear error and destroys nothing', async () => {
  const { board, client, use, send } = await startToolUser();
  const memory = board.files.text('memory/MEMORY.md');
  board.fillFlash(8000);
  expect(await use('write_file', { path: 'memory/MEMORY.md', content: 'x'.repeat(9000) })).toMatch(
    /flash is full/,
  );
  expect(board.files.text('memory/MEMORY.md')).toBe(memory);

  board.fillFlash();
  await expect(send('hi')).rejects.toThrow(/flash is full/);
  board.fillFlash(Infinity);
  await board.reset();
  const { say, inbox } = await openChat(await connect(board, client.credential));
  expect((await say('hi')).outcome.type).toBe('done');
  expect(await inbox()).toEqual([]);
});
