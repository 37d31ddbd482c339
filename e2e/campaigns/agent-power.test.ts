import { expect, test } from 'vitest';
import { calling, startAgent } from '../support/agent.ts';
import { connect } from '../support/board-client.ts';

const SESSION = 'sessions/app_main.jsonl';
const OLD = { 'memory/MEMORY.md': 'old 记忆\n', 'memory/log.md': 'old 日志\n', [SESSION]: '' };

test('a power cut at every write of a turn leaves each file old or new, and loses no acknowledged message', async () => {
  const {
    board,
    model,
    client: first,
  } = await startAgent(
    calling([
      { name: 'edit_file', input: { path: 'memory/MEMORY.md', old_string: 'old', new_string: 'new' } },
      { name: 'write_file', input: { path: 'memory/log.md', content: 'more 🐱\n', append: true } },
      { name: 'write_file', input: { path: 'memory/fresh.md', content: 'fresh' } },
    ]),
  );
  const endings = new Set<string>();
  for (let write = 1; ; write++) {
    board.cutPower();
    for (const [path, content] of Object.entries(OLD)) board.files.put(path, content);
    for (const path of ['memory/fresh.md', '.~journal']) board.files.delete(path);
    await board.powerOn();
    const turnId = `turn-${write}`;
    const reported = () => model.requests.filter((r) => r.userText === turnId && r.results.length === 0);

    let client = await connect(board, first.credential);
    let wasCut = false;
    let acknowledged = false;
    void board.cutPowerAtWrite(write).then(() => (wasCut = true));
    client.call('chat.send', { turnId, chatId: 'main', text: turnId }).then(
      () => (acknowledged = true),
      () => undefined,
    );
    const isDone = () => board.logs().some(({ text }) => text.startsWith('Turn done'));
    await expect.poll(() => wasCut || isDone(), { interval: 2 }).toBe(true);
    await board.advance(0);
    if (!wasCut) break;

    await board.powerOn();
    client = await connect(board, first.credential);
    const outcome = async () => (await client.call('chat.outcome', { turnId })).type;
    await expect.poll(outcome, { interval: 2 }).not.toBe('running');

    expect(['old 记忆\n', 'new 记忆\n']).toContain(board.files.text('memory/MEMORY.md'));
    expect(['old 日志\n', 'old 日志\nmore 🐱\n']).toContain(board.files.text('memory/log.md'));
    expect([undefined, 'fresh']).toContain(board.files.text('memory/fresh.md'));
    const lines = board.files.text(SESSION)!.match(/.+\n?/g) ?? [];
    const roles = lines.map((line) => JSON.parse(line).role).join();
    const ending = `${roles}: ${await outcome()}`;
    if (acknowledged) expect(roles).toMatch(/^user/);
    expect(reported().length).toBeLessThanOrEqual(1);
    endings.add(ending);
  }
  // Never stored; stored and then run; cut off and reported.
  expect([...endings]).toEqual([': unknown', 'user,assistant: done', 'user: failed']);
});
