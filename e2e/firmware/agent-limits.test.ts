import { expect, test } from 'vitest';
import { SCRIPT_HEAP_BYTES } from '../../app/simulator/engines/engine.ts';
import type { ScriptedAnswer } from '../stand-ins/model-script.ts';
import { PROVIDERS, startAgent } from '../support/agent.ts';

/** One wide character makes QuickJS hold the whole text at two bytes a character. */
const filler = (bytes: number) => `猫${'lorem "ipsum"\n'.repeat(bytes / 14)}`;
const failure = (message: RegExp) => ({ type: 'failed', message: expect.stringMatching(message) });

test.each(PROVIDERS)(
  'with every input at its limit, a turn on %s leaves a quarter of the heap untouched',
  async (provider) => {
    const today = new Date().toISOString().slice(0, 10);
    const paths = [
      'config/SOUL.md',
      'config/USER.md',
      'memory/MEMORY.md',
      `memory/${today}.md`,
      `memory/daily/${today}.md`,
    ];
    const line = (role: string) => `${JSON.stringify({ role, content: filler(1500), ts: 1 })}\n`;
    const files = Object.fromEntries([
      ...paths.map((path) => [path, filler(200_000)]),
      ...Array.from({ length: 100 }, (_, index) => [`skills/s${index}.md`, filler(2000)]),
      ['sessions/app_main.jsonl', (line('user') + line('assistant')).repeat(50)],
    ]);
    const read = { name: 'read_file', input: { path: 'config/SOUL.md' } };
    const { board, model, client, say } = await startAgent(
      ({ results }) => ({
        text: filler(4500),
        calls: Array(results.length === 0 ? 30 : 1).fill(read),
        plain: true,
      }),
      { board: { files }, settings: { 'llm.provider': provider } },
    );

    const { outcome, tools } = await say(filler(16_000));
    expect(outcome).toMatchObject(failure(/after 10 calls/));
    expect(model.requests).toHaveLength(10);
    expect(tools.at(-1)!.result).toMatch(/no room/);
    expect(model.requests[0].system).toMatch(/\[Cut: [^]*\[There is more/);
    expect((await client.call('heap')).psramLowest).toBeGreaterThan(SCRIPT_HEAP_BYTES / 4);
    expect(board.counters.crashes).toBe(0);
  },
);

test('an endless or outsized answer fails the turn, and the board goes on', async () => {
  const nested = JSON.parse(`${'{"a":'.repeat(40)}1${'}'.repeat(40)}`);
  const answers: Record<string, ScriptedAnswer> = {
    stream: { text: 'x'.repeat(70_000) },
    document: { text: 'x'.repeat(2_000_000), plain: true },
    line: { send: (response) => void response.write(`data: ${'x'.repeat(2_000_000)}`) },
    calls: { calls: Array(2000).fill({ name: 'list_dir', input: {} }) },
    error: { send: (response) => void response.writeHead(400).end(filler(3_000_000)) },
    nested: { calls: [{ name: 'list_dir', input: nested }] },
    fine: { text: 'ok' },
  };
  const { board, client, say, send, events } = await startAgent(
    ({ userText, results }) => answers[results.length ? 'fine' : userText],
  );
  for (const name of ['stream', 'document', 'line', 'calls']) {
    expect((await say(name)).outcome).toMatchObject(failure(/more than the board has room for/));
  }
  const turn = await send('error');
  await expect
    .poll(() => board.advance(8000).then(() => events(turn).at(-1)))
    .toMatchObject(failure(/is over \d+ KB/));
  expect((await say('nested')).outcome.type).toBe('done');
  expect((await client.call('heap')).psramLowest).toBeGreaterThan(SCRIPT_HEAP_BYTES / 4);
  expect(board.counters.crashes).toBe(0);
});
