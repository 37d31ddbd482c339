import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import type { Answer, RecordType } from 'dns-packet';
import createMdns, { type ResponsePacket } from 'multicast-dns';
import { expect, onTestFinished, test } from 'vitest';
import { recordsOf, SERVICE_NAME, type Service } from './records.ts';
import { startResponder } from './responder.ts';

const service = (id: string, muted = false): Service => ({
  id,
  address: '127.0.0.1',
  port: 4000,
  text: { id, version: '1.0.0', protocol: '1', paired: '0', virtual: '1' },
  muted: () => muted,
});

/** A responder and a listener on a port of their own, so that other tests hear nothing. */
async function setUp(...services: Service[]) {
  const socket = createSocket({ type: 'udp4', reuseAddr: true });
  await once(socket.bind(0), 'listening');
  const { port } = socket.address();
  const responder = await startResponder('127.0.0.1', port);
  const listener = createMdns({ interface: '127.0.0.1', bind: '0.0.0.0', port });
  await once(listener, 'ready');
  socket.close();
  onTestFinished(() => listener.destroy());
  const packets: ResponsePacket[] = [];
  listener.on('response', (packet) => packets.push(packet));
  for (const each of services) responder.publish(each);

  /** Announcements have four answers, and a reply here has one. */
  async function ask(name: string, type: RecordType, answers: Answer[] = []) {
    packets.length = 0;
    listener.query({ questions: [{ name, type }], answers });
    // Replies leave in order, so the reply to a second query marks the end of those to the first.
    listener.query('_services._dns-sd._udp.local', 'PTR');
    const replies = () => packets.filter((packet) => packet.answers.length === 1);
    await expect.poll(() => replies().at(-1)?.answers[0]?.name).toBe('_services._dns-sd._udp.local');
    return replies().slice(0, -1);
  }
  return { responder, packets, ask };
}

test('each board is announced in a packet of its own, and only a clean stop says goodbye', async () => {
  const { responder, packets } = await setUp(service('a'), service('b'));
  await expect.poll(() => packets.length).toBeGreaterThanOrEqual(2);
  expect(packets[0]?.answers).toMatchObject([
    { type: 'PTR', flush: false, data: `mimiclaw-a.${SERVICE_NAME}` },
    { type: 'SRV', flush: true, data: { target: 'mimiclaw-a.local', port: 4000 } },
    { type: 'TXT', flush: true, data: expect.arrayContaining([Buffer.from('id=a')]) },
    { type: 'A', flush: true, data: '127.0.0.1' },
  ]);
  responder.withdraw('a');
  await responder.close();
  const goodbyes = () =>
    packets.map(({ answers }) => answers[0]).filter((first) => first && 'ttl' in first && first.ttl === 0);
  await expect.poll(goodbyes).toMatchObject([{ data: `mimiclaw-b.${SERVICE_NAME}` }]);
});

test('a browse is answered whole, except by boards that are known or cut off', async () => {
  const { responder, ask } = await setUp(
    service('a'),
    service('known'),
    service('fading'),
    service('mute', true),
  );
  onTestFinished(() => responder.close());
  const pointer = (id: string, ttl: number) => ({ ...recordsOf(service(id))[0]!, ttl });
  const additionals = [{ type: 'SRV' }, { type: 'TXT' }, { type: 'A' }];
  expect(await ask(SERVICE_NAME, 'PTR', [pointer('known', 2250), pointer('fading', 2249)])).toMatchObject([
    { answers: [{ data: `mimiclaw-a.${SERVICE_NAME}` }], additionals },
    { answers: [{ data: `mimiclaw-fading.${SERVICE_NAME}` }], additionals },
  ]);
});

test('a question for one record gets that record, whatever its case', async () => {
  const { responder, ask } = await setUp(service('a'), service('b'));
  onTestFinished(() => responder.close());
  const instance = `mimiclaw-b.${SERVICE_NAME}`;
  for (const [name, type] of [
    [instance, 'SRV'],
    [instance, 'TXT'],
    ['mimiclaw-b.local', 'A'],
  ] as const) {
    expect(await ask(name.toUpperCase(), type)).toMatchObject([{ answers: [{ name, type }] }]);
  }
});
