import { createHash } from 'node:crypto';
import { expect, test } from 'vitest';
import { MAX_CHUNK_BYTES } from '../../firmware/protocol/constants.ts';
import { BOARD_ERRORS } from '../../firmware/protocol/errors.ts';
import { startModel } from '../stand-ins/model.ts';
import { type BoardClient, connect, pair } from '../support/board-client.ts';
import { startBoard, type TestBoard } from '../support/board.ts';

const MEMORY = 'memory/MEMORY.md';
const SESSION = 'sessions/app_main.jsonl';
const sha256 = (content: string | Buffer) => createHash('sha256').update(content).digest('hex');
const drafts = (board: TestBoard) => board.files.paths().filter((path) => path.startsWith('.~draft'));

async function put(client: BoardClient, path: string, content: string | Buffer, extra = {}) {
  const bytes = Buffer.from(content);
  const file = { path, size: bytes.length, sha256: sha256(bytes), ...extra };
  for (let offset = 0; offset === 0 || offset < bytes.length; offset += MAX_CHUNK_BYTES) {
    await client.call('files.write', { ...file, offset }, bytes.subarray(offset, offset + MAX_CHUNK_BYTES));
  }
}

/** Whether the cut came before the work ended. */
async function cutDuring(board: TestBoard, write: number, work: () => Promise<unknown>) {
  const cut = board.cutPowerAtWrite(write).then(() => true);
  const wasCut = await Promise.race([
    cut,
    work().then(
      () => false,
      () => true,
    ),
  ]);
  void board.cutPowerAtWrite(Infinity);
  return wasCut;
}

/** Cuts the power at each write of the work and, for each, at every write of the recovery. Gives the contents seen. */
async function contentsAfterCuts(path: string, old: string, work: (client: BoardClient) => Promise<unknown>) {
  const board = await startBoard({ light: true });
  const { credential } = await pair(board);
  const seen = new Set<string | undefined>();
  for (let write = 1, wasCut = true; wasCut; write++) {
    board.files.put(path, old);
    await board.reset();
    const client = await connect(board, credential);
    wasCut = await cutDuring(board, write, () => work(client));
    board.cutPower();
    const wreck = board.files.paths().map((name) => [name, board.files.get(name)!] as const);
    for (let step = 1, recoveryCut = true; recoveryCut; step++) {
      for (const name of board.files.paths()) board.files.delete(name);
      for (const [name, content] of wreck) board.files.put(name, content);
      recoveryCut = await cutDuring(board, step, () => board.powerOn());
      await board.reset();
      seen.add(board.files.text(path));
      expect(drafts(board)).toEqual([]);
    }
  }
  return [...seen];
}

test.each([MEMORY, `skills/${'长'.repeat(17)}1.md`])(
  'a replaced file is old or new after any power cut: %s',
  async (path) => {
    const next = 'new 新 '.repeat(9000);
    expect(await contentsAfterCuts(path, 'old', (client) => put(client, path, next))).toEqual(['old', next]);
  },
);

test('an appended file holds whole appends after any power cut', async () => {
  const model = await startModel();
  const old = `${JSON.stringify({ role: 'user', content: 'Earlier', ts: 1 })}\n`;
  let turns = 0;
  const seen = await contentsAfterCuts(SESSION, old, async (client) => {
    const turnId = `turn${++turns}`;
    await client.call('settings.set', { values: { 'llm.baseUrl': model.url } });
    await client.call('subscribe', { afterLog: 0, afterSample: 0, now: 0 });
    const done = new Promise((resolve) =>
      client.socket.on('message', (frame) => String(frame).includes('"done"') && resolve(null)),
    );
    await client.call('chat.send', { turnId, chatId: 'main', text: '你好' });
    await done;
  });
  for (const content of seen) {
    expect(content).toMatch(/^(\{"role":[^\n]*\}\n)+$/);
    expect(content!.startsWith(old)).toBe(true);
  }
  expect(seen[0]).toBe(old);
  expect(seen.at(-1)).toContain('echo: 你好');
});

test('files go in and out byte for byte, with hashes that are cached and change events', async () => {
  const board = await startBoard();
  const client = await pair(board);
  await client.call('subscribe', { afterLog: 0, afterSample: 0, now: 0 });
  const content = Buffer.from(Array.from({ length: 70_000 }, (_, index) => index % 251));
  await put(client, 'data.bin', 'first');
  await put(client, 'data.bin', content);
  await put(client, 'empty.md', '');
  expect(
    await client.callForBytes('files.read', { path: 'data.bin', offset: 65_536, length: 65_536 }),
  ).toEqual(content.subarray(65_536));
  await expect
    .poll(() => client.notifications('files.changed').flatMap(({ paths }) => paths))
    .toContain('empty.md');

  const { files } = await client.call('files.list');
  const stored = board.files
    .paths()
    .filter((path) => !path.startsWith('.~'))
    .sort();
  expect(files).toEqual(
    stored.map((path) => ({
      path,
      size: board.files.get(path)!.length,
      sha256: sha256(board.files.get(path)!),
    })),
  );
  const bytesRead = board.counters.flashBytesRead;
  await client.call('files.list');
  await expect(client.call('files.read', { path: '.~journal', offset: 0, length: 1 })).rejects.toThrow(
    'no file',
  );
  expect(board.counters.flashBytesRead).toBe(bytesRead);
});

test.for([undefined, ['a.md']])('a journal record whose path is %j is passed over at boot', async (path) => {
  const board = await startBoard({ light: true });
  const client = await pair(board);
  const before = (await client.call('files.list')).files;
  board.files.put('.~journal', `${JSON.stringify({ path, draft: '.~1', length: 0 })}\n`);
  board.files.put('.~1', 'draft');
  await board.reset();
  expect(board.files.paths().sort()).toEqual(before.map((file) => file.path));
  expect(board.logs().filter(({ tag }) => tag === 'files')).toEqual([]);
});

test('a write is refused for a stale base, a wrong hash, a gap or a bad path, and changes nothing', async () => {
  const board = await startBoard({ light: true, files: { [MEMORY]: 'agent' } });
  const client = await pair(board);
  for (const baseSha256 of [null, sha256('older')]) {
    await expect(put(client, MEMORY, 'mine', { baseSha256 })).rejects.toMatchObject({
      code: BOARD_ERRORS.conflict,
    });
  }
  await expect(put(client, MEMORY, 'mine', { sha256: sha256('other') })).rejects.toThrow('another hash');
  const piece = { path: MEMORY, size: 4, sha256: sha256('mine') };
  await expect(client.call('files.write', { ...piece, offset: 2 }, Buffer.from('ne'))).rejects.toThrow(
    'out of order',
  );
  for (const path of ['/abs.md', 'a/../b', 'a//b', 'a\nb', '.~draft1', 'x'.repeat(63)]) {
    await expect(put(client, path, 'x')).rejects.toMatchObject({ code: BOARD_ERRORS.invalid });
  }
  expect([board.files.text(MEMORY), drafts(board)]).toEqual(['agent', []]);

  await client.call('files.write', { ...piece, offset: 0, baseSha256: sha256('agent') }, Buffer.from('mi'));
  await put(await pair(board), MEMORY, 'theirs', { baseSha256: sha256('agent') });
  await expect(
    client.call('files.write', { ...piece, offset: 2, baseSha256: sha256('agent') }, Buffer.from('ne')),
  ).rejects.toThrow('has changed');

  await client.call('files.write', { ...piece, offset: 0 }, Buffer.from('mi'));
  client.socket.close();
  await expect.poll(() => drafts(board)).toEqual([]);
  expect(board.files.text(MEMORY)).toBe('theirs');
});

test('a full flash gives a clear error and destroys nothing', async () => {
  const board = await startBoard({ files: { [MEMORY]: 'precious' } });
  const client = await pair(board);
  for (const room of [0, 3000, 50_000]) {
    board.fillFlash(room);
    await expect(put(client, MEMORY, 'x'.repeat(60_000))).rejects.toMatchObject({
      code: BOARD_ERRORS['storage-full'],
      message: expect.stringContaining('flash is full'),
    });
    expect([board.files.text(MEMORY), drafts(board)]).toEqual(['precious', []]);
  }
  await put(client, MEMORY, 'small enough');
});

test('storage that did not mount is reported, never listed as empty', async () => {
  const client = await pair(await startBoard({ light: true, storage: 'short-names' }));
  expect(await client.call('status')).toMatchObject({ storage: 'short-names', safeMode: false });
  await expect(client.call('files.list')).rejects.toThrow('layout of MimiClaw 0.1.0');
  await expect(put(client, MEMORY, 'x')).rejects.toMatchObject({ code: BOARD_ERRORS.unavailable });
});
