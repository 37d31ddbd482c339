import { expect, test } from 'vitest';
import { SCRIPT_HEAP_BYTES } from '../../app/simulator/engines/engine.ts';
import type { ScriptedAnswer } from '../stand-ins/model-script.ts';
import { SEARCH_KEY, startSearch } from '../stand-ins/search.ts';
import { PROVIDERS, startAgent } from '../support/agent.ts';

const MAX_PEAK_BYTES = 2.5 * 1024 * 1024;

/** One wide character makes QuickJS hold the whole text at two bytes a character. */
const filler = (bytes: number) => `猫${'lorem "ipsum"\n'.repeat(bytes / 14)}`;
const failure = (message: RegExp) => ({ type: 'failed', message: expect.stringMatching(message) });

test.each(PROVIDERS)(
  'with every input at its limit, a turn on %s peaks under 2.5 MB of heap',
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
    const search = await startSearch([{ title: 'Long', url: 'https://example.test', text: filler(52_000) }]);
    const calls = Array(30)
      .fill(read)
      .with(6, { name: 'web_search', input: { query: 'long' } });
    const { board, model, client, send, finish } = await startAgent(
      ({ userText, results }) =>
        userText.startsWith('waiting')
          ? new Promise(() => undefined)
          : { text: filler(4500), calls: results.length === 0 ? calls : [read], plain: true },
      {
        board: { files },
        settings: { 'llm.provider': provider, 'search.braveUrl': search.url, 'search.braveKey': SEARCH_KEY },
      },
    );

    const [turn] = await Promise.all(
      ['', 'waiting', 'waiting', 'waiting'].map((start) => send(start + filler(16_000))),
    );
    const { outcome, tools } = await finish(turn);
    expect(outcome).toMatchObject(failure(/after 10 calls/));
    expect(model.requests.filter(({ userText }) => !userText.startsWith('waiting'))).toHaveLength(10);
    expect(tools[6].result).toMatch(/^1\. Long/);
    expect(tools.at(-1)!.result).toMatch(/no room/);
    expect(model.requests[0].system).toMatch(/\[Cut: [^]*\[There is more/);
    expect((await client.call('heap')).psramLowest).toBeGreaterThan(SCRIPT_HEAP_BYTES - MAX_PEAK_BYTES);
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
  const { board, client, say } = await startAgent(
    ({ userText, results }) => answers[results.length ? 'fine' : userText],
  );
  for (const name of ['stream', 'document', 'line', 'calls']) {
    expect((await say(name)).outcome).toMatchObject(failure(/more than the board has room for/));
  }
  expect((await say('error')).outcome).toMatchObject(failure(/answered HTTP 400: "猫lorem/));
  expect((await say('nested')).outcome.type).toBe('done');
  expect((await client.call('heap')).psramLowest).toBeGreaterThan(SCRIPT_HEAP_BYTES - MAX_PEAK_BYTES);
  expect(board.counters.crashes).toBe(0);
});
