import { expect, onTestFinished, test } from 'vitest';
import { parseAppImage } from '../../app/formats/app-image.ts';
import { startDemoFleet } from '../../app/simulator/demo-fleet.ts';
import { pair } from '../support/board-client.ts';

test('a demo board pairs and answers from its memory, with no set-up', async () => {
  const demo = await startDemoFleet();
  onTestFinished(() => demo.close());
  expect([new Set(demo.addresses).size, new Set(demo.names).size]).toEqual([5, 5]);
  const [host, port] = demo.addresses[0]!.split(':');
  const client = await pair({ host: host!, port: Number(port) });
  expect(parseAppImage(demo.image).descriptor?.version).not.toBe((await client.call('hello')).version);

  await client.call('chat.send', { turnId: 'one', chatId: 'demo', text: 'What do you remember?' });
  await expect
    .poll(() => client.call('chat.outcome', { turnId: 'one' }))
    .toMatchObject({ type: 'done', reply: expect.stringContaining('Bin day is Tuesday') });
});
