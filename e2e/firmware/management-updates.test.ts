import { createHash } from 'node:crypto';
import { deflateRawSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { buildAppImage } from '../../app/formats/app-image.ts';
import { readBuiltInBundle } from '../../app/simulator/virtual-image.ts';
import { MAX_CHUNK_BYTES, TRIAL_MS } from '../../firmware/protocol/constants.ts';
import { PROJECT_NAME, writeFleetDescriptor } from '../../firmware/protocol/image.ts';
import { startModel } from '../stand-ins/model.ts';
import { type BoardClient, connect, pair } from '../support/board-client.ts';
import { startBoard, type TestBoard } from '../support/board.ts';

async function imageOf({ protocol = 1, prefix = '' } = {}) {
  const bundle = Buffer.from(prefix + (await readBuiltInBundle()));
  const afterDescriptor = writeFleetDescriptor({ protocol, virtualOnly: true }, bundle);
  return buildAppImage({ project: PROJECT_NAME, version: '2.0.0', afterDescriptor });
}

const digestOf = (image: Buffer) => image.subarray(-32).toString('hex');

async function send(client: BoardClient, image: Buffer, sha256 = digestOf(image)) {
  await client.call('update.begin', { size: image.length, sha256 });
  for (let offset = 0; offset < image.length; offset += MAX_CHUNK_BYTES) {
    const piece = image.subarray(offset, offset + MAX_CHUNK_BYTES);
    await client.call(
      'update.write',
      { offset, length: piece.length, from: 'attachment' },
      deflateRawSync(piece),
    );
  }
}

async function finish(board: TestBoard, client: BoardClient) {
  const booted = board.nextBoot();
  await client.call('update.finish');
  await booted;
  return connect(board, client.credential);
}

test('an image boots on trial with outputs held, takes no update meanwhile, and stays once confirmed', async () => {
  const board = await startBoard({ version: '1.0.0' });
  const image = await imageOf();
  const before = await pair(board);
  await before.call('gpio.set', { pin: 4, level: 1 });
  await send(before, image);
  const hashes = await before.callForBytes('update.hashes', { slot: 'spare', first: 1, count: 1 });
  expect(hashes).toEqual(createHash('sha256').update(image.subarray(4096, 8192)).digest().subarray(0, 8));

  const client = await finish(board, before);
  expect(await client.call('status')).toMatchObject({
    version: '2.0.0',
    onTrial: true,
    imageSha256: digestOf(image),
  });
  expect(board.pins.read(4)).toEqual({ mode: 'output', level: 1 });
  await expect(send(client, image)).rejects.toThrow('still on trial');
  await expect(client.call('update.confirm', { sha256: '0'.repeat(64) })).rejects.toThrow(
    'The board runs image',
  );
  expect(await client.call('update.confirm', { sha256: digestOf(image) })).toMatchObject({ onTrial: false });

  await board.reset();
  const after = await connect(board, client.credential);
  expect(await after.call('status')).toMatchObject({ version: '2.0.0', onTrial: false, rollback: null });
});

test('blocks can be copied from the running slot', async () => {
  const client = await pair(await startBoard({ light: true }));
  await client.call('update.begin', { size: 100 * 4096, sha256: '0'.repeat(64) });
  for (let offset = 0; offset < 80 * 4096; offset += MAX_CHUNK_BYTES) {
    await client.call('update.write', { offset, length: MAX_CHUNK_BYTES, from: 'running' });
  }
  const hashes = (slot: 'running' | 'spare', count: number) =>
    client.callForBytes('update.hashes', { slot, first: 0, count });
  expect(await hashes('spare', 80)).toEqual(await hashes('running', 80));
  expect(await hashes('spare', 81)).not.toEqual(await hashes('running', 81));
});

test.each(['crash', 'unconfirmed', 'power'] as const)(
  'a trial rolls back and says why: %s',
  async (cause) => {
    const board = await startBoard({ version: '1.0.0' });
    const image = await imageOf({ prefix: cause === 'crash' ? 'throw new Error("Broken.");' : '' });
    const first = await pair(board);
    await send(first, image);
    await finish(board, first);
    if (cause === 'power') await board.reset();
    if (cause === 'unconfirmed') await Promise.all([board.nextBoot(), board.advance(TRIAL_MS)]);

    const client = await connect(board, first.credential);
    expect(await client.call('status')).toMatchObject({
      version: '1.0.0',
      rollback: { cause, sha256: digestOf(image) },
    });
    await client.call('update.begin', { size: 1, sha256: digestOf(image) });
    expect(await client.call('status')).toMatchObject({ rollback: null });
  },
);

test('foreign, wrong-protocol, damaged and unexpected images are refused, and the board stays up', async () => {
  const board = await startBoard({ light: true });
  const client = await pair(board);
  const image = await imageOf();
  const stock = buildAppImage({ project: 'mimiclaw', version: '1', afterDescriptor: Buffer.alloc(8192) });
  await expect(client.call('update.finish')).rejects.toThrow('No update has begun');
  await expect(send(client, stock)).rejects.toThrow('not Mimi Fleet firmware');
  await expect(send(client, await imageOf({ protocol: 2 }))).rejects.toThrow('speaks protocol 2');

  await send(client, Buffer.from(image).fill(0, 9000, 9100));
  await expect(client.call('update.finish')).rejects.toThrow('did not verify');
  await send(client, image, '0'.repeat(64));
  await expect(client.call('update.finish')).rejects.toThrow('The spare slot holds image');
  await expect(client.call('update.write', { offset: 100, length: 4096, from: 'running' })).rejects.toThrow(
    'whole blocks',
  );
  await expect(
    client.call('update.write', { offset: 4096, length: 4096, from: 'attachment' }, Buffer.from('no')),
  ).rejects.toThrow('does not inflate');

  await send(await pair(board), image);
  await expect(client.call('update.finish')).rejects.toThrow('Another connection');
  expect(board.counters.boots).toBe(1);
});

test('a real board refuses an image made for virtual ones', async () => {
  const asReal = `;firmware = ((inner) => ({ ...inner, start: (host) => inner.start({ ...host,
    system: { ...host.system, boot: () => ({ ...host.system.boot(), virtual: false }) } }) }))(firmware);`;
  const client = await pair(await startBoard({ bundle: (await readBuiltInBundle()) + asReal }));
  await expect(send(client, await imageOf())).rejects.toThrow('for virtual boards only');
});

test('the reboot waits for the running turn', async () => {
  const reply = Promise.withResolvers<{ text: string }>();
  const model = await startModel(() => reply.promise);
  const board = await startBoard({ light: true });
  const client = await pair(board);
  await client.call('settings.set', { values: { 'llm.baseUrl': model.url } });
  await client.call('chat.send', { turnId: 'one', chatId: 'main', text: 'Hello' });
  await expect.poll(() => model.requests.length).toBe(1);
  await send(client, await imageOf());
  await client.call('update.finish');
  expect(await client.call('status')).toMatchObject({ onTrial: false });

  reply.resolve({ text: 'In time.' });
  await board.nextBoot();
  expect(board.files.text('sessions/app_main.jsonl')).toContain('In time.');
});
