import { expect, test } from 'vitest';
import { RpcConnection } from './rpc-connection.ts';

const open = () => new RpcConnection({ send: () => undefined, close: () => undefined });
const notice = (method: string, params: string) =>
  `{"jsonrpc":"2.0","method":"${method}","params":${params}}`;
const nested = (depth: number) => '['.repeat(depth) + ']'.repeat(depth);

test.for([
  [notice('status', nested(500)), 'It sent a message nested more than 500 deep.'],
  [notice('status', `[${'0,'.repeat(200_000)}0]`), 'It sent a message of more than 200000 values.'],
  [
    Buffer.concat([Buffer.of(0xb0, 4, 0, 0), Buffer.from(nested(600))]),
    'It sent a message nested more than 500 deep.',
  ],
  ['hello', 'It sent a message that is not JSON-RPC.'],
])(
  'a frame past a limit cuts the link, and fails its calls with the reason (%#)',
  async ([frame, message]) => {
    const connection = open();
    const call = connection.call('heap', {});
    connection.receive(frame);
    await expect(call).rejects.toMatchObject({ code: 'faulty', message });
    expect(connection.closed).toBe(true);
  },
);

test('brackets and commas within text count for nothing', () => {
  const connection = open();
  const heard = [];
  connection.events.on('settings.changed', ({ keys }) => heard.push(...keys));
  const key = `\\"${'[,'.repeat(250_000)}\\`;
  connection.receive(
    notice('settings.changed', JSON.stringify({ keys: [key], later: JSON.parse(nested(498)) })),
  );
  expect(heard).toEqual([key]);
});

test('only a message that is understood is a sign of life', () => {
  const connection = Object.assign(open(), { heardAt: -1 });
  for (const frame of [
    notice('later', '{}'),
    notice('telemetry', '{}'),
    '{"jsonrpc":"2.0","id":7,"result":{}}',
  ])
    connection.receive(frame);
  expect([connection.heardAt, connection.closed]).toEqual([-1, false]);
  connection.receive(notice('settings.changed', '{"keys":[]}'));
  expect(connection.heardAt).toBeGreaterThan(0);
});
