import { expect, test } from 'vitest';
import { LineSession } from './line-session.ts';

function startSession() {
  const seen = { screen: '', lines: [] as string[] };
  const session = new LineSession({ cols: 80, write: (text) => (seen.screen += text) }, async (line) => {
    seen.lines.push(line);
    return 'ok \x1b[6n\x1b]0;title\x07\n';
  });
  return { session, seen };
}

test('pasted lines run in turn, and the history skips secrets', async () => {
  const { session, seen } = startSession();
  session.type('heap_infx\x7fo\rset_api_key secret\r\x1b[A\r');
  await expect.poll(() => seen.lines).toEqual(['heap_info', 'set_api_key secret', 'heap_info']);
});

test("a board's output cannot drive the terminal", async () => {
  const { session, seen } = startSession();
  session.type('help\r');
  await expect.poll(() => seen.screen).toContain('ok �[6n�]0;title�');
});
