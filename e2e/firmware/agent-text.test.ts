import * as fc from 'fast-check';
import { hash } from 'node:crypto';
import { setImmediate as nextTick } from 'node:timers/promises';
import { expect, test } from 'vitest';
import type { ScriptedAnswer } from '../stand-ins/model-script.ts';
import { PROVIDERS, startAgent, startToolUser } from '../support/agent.ts';

const text = fc
  .string({
    unit: fc.constantFrom('猫', '𠮷', '🐱', '👩‍👩‍👧', 'é', 'a', '"', '\\', '\u2028', ' x', '\nx'),
    minLength: 1,
    maxLength: 30,
  })
  .map((value) => `好${value}`);

/** Sends the stream in pieces of these sizes, in bytes, each as an HTTP chunk of its own. */
function inChunks(sizes: number[]): ScriptedAnswer['send'] {
  return async (response, events) => {
    const bytes = Buffer.from(events.join(''));
    for (let at = 0, index = 0; at < bytes.length; index++) {
      // Only characters of several bytes can be cut, so the ASCII between them need not be slow.
      const wide = bytes.findIndex((byte, place) => place >= at && byte >= 0x80);
      const end = wide < 0 ? bytes.length : wide + sizes[index % sizes.length];
      response.write(bytes.subarray(at, (at = end)));
      await nextTick();
    }
    response.end();
  };
}

test.each(PROVIDERS)('Chinese and emoji survive every chunk boundary from %s', async (provider) => {
  let send: ScriptedAnswer['send'];
  const { board, say } = await startAgent(
    ({ userText, results }) =>
      results.length === 0
        ? { send, calls: [{ name: 'write_file', input: { path: 'a.md', content: userText } }] }
        : { send, text: userText },
    { settings: { 'llm.provider': provider } },
  );
  const sizes = fc.array(fc.integer({ min: 1, max: 9 }), { minLength: 1, maxLength: 5 });
  await fc.assert(
    fc.asyncProperty(text, sizes, async (message, cuts) => {
      send = inChunks(cuts);
      const { outcome, streamed } = await say(message);
      expect([outcome.reply, streamed, board.files.text('a.md')]).toEqual([message, message, message]);
    }),
    { seed: 3, numRuns: 12, examples: [['𠮷🐱猫é', [1]]] },
  );
});

test('a surrogate pair split between two events is joined, and a lone half never reaches the model', async () => {
  const delta = (content: string, finish_reason: string | null) =>
    `data: ${JSON.stringify({ choices: [{ delta: { content }, finish_reason }] })}\n\n`;
  const agent = await startAgent(
    () => ({
      async send(response) {
        response.write(delta('a\ud83d', null));
        await expect.poll(() => agent.events('t')).toHaveLength(1);
        response.end(delta('\udc31', 'stop'));
      },
    }),
    {
      settings: { 'llm.provider': 'openai' },
      board: { files: { 'sessions/app_main.jsonl': '{"role":"user","content":"old \\ud83d"}\n' } },
    },
  );
  await agent.finish(await agent.send('half \udc31', 't'));
  expect(agent.events('t')).toMatchObject([{ text: 'a' }, { text: '🐱' }, { reply: 'a🐱' }]);
});

test('Chinese and emoji survive every cut of memory, skills, history and tool results', async () => {
  const { client, model, use, say } = await startToolUser();
  const put = (path: string, content: string) => {
    const bytes = Buffer.from(content);
    return client.call(
      'files.write',
      { path, offset: 0, size: bytes.length, sha256: hash('sha256', bytes) },
      bytes,
    );
  };
  await fc.assert(
    fc.asyncProperty(text, fc.nat(3), async (unit, shift) => {
      const long = 'x'.repeat(shift) + unit.repeat(Math.ceil(13_000 / Buffer.byteLength(unit)));
      for (const path of ['memory/MEMORY.md', 'skills/a.md']) await put(path, long);
      let whole = '';
      for (let offset: string | undefined = '0'; offset;) {
        const page: string = await use('read_file', { path: 'memory/MEMORY.md', offset: Number(offset) });
        const cut = /\n\[Cut: .* offset (\d+)\.\]$/.exec(page);
        whole += page.slice(0, cut?.index);
        offset = cut?.[1];
      }
      expect(whole).toBe(long);
      expect(await use('read_file', { path: 'memory/MEMORY.md', offset: shift + 1 })).not.toContain('\ufffd');
      await say(long);
    }),
    { seed: 5, numRuns: 6 },
  );
  const sent = JSON.stringify(model.requests.map(({ body }) => body));
  expect(sent).toContain(' [cut]');
  expect(sent).not.toContain('\ufffd');
});
