import { EventEmitter } from 'node:events';
import { expect, test } from 'vitest';
import { BoardConsole } from './console.ts';

test('the files that were asked for are no flood, however fast they come', async () => {
  const events = new EventEmitter();
  const write = async (typed: string) => {
    const output = typed.startsWith('show') ? `show\r\n${'a\r\n'.repeat(1000)}` : '\r\n';
    events.emit('data', Buffer.from(`${output}mimi>  `));
  };
  const console = new BoardConsole({ events, write, close: () => undefined } as never);
  for (let file = 0; file < 80; file++) await console.run('show', { showsContent: true });
  expect(console.fault).toBeNull();
});
