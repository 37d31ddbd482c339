import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import packet, { type Answer } from 'dns-packet';
import { SERVICE_NAME } from '../../../app/engine/discovery/service-records.ts';
import { mutate, seededRandom } from '../fuzz/mutate.ts';
import { SEED } from '../size.ts';

export const FALSE_ID_START = '02fb';

/**
 * Announces endless boards that are not there, from a loopback address of its own, until `signal` aborts. They
 * point at `ports` of this machine, and some take the ids in `borrowedIds`. Gives the number of boards announced.
 */
export async function announceFalsely(ports: number[], borrowedIds: string[], signal: AbortSignal) {
  const random = seededRandom(`${SEED} records`);
  const socket = createSocket({ type: 'udp4', reuseAddr: true });
  await once(socket.bind(0, '127.0.0.2'), 'listening');
  socket.setMulticastInterface('127.0.0.1');
  const send = (bytes: Buffer) => new Promise((sent) => socket.send(bytes, 5353, '224.0.0.251', sent));
  let count = 0;
  const board = (): Answer[] => {
    const id = FALSE_ID_START + String(++count).padStart(8, '0');
    const name = `${id}.${SERVICE_NAME}`;
    const target = random(2) ? 'shared.local' : `${id}.local`;
    return [
      { type: 'SRV', name, data: { target, port: ports[random(ports.length)] } },
      {
        type: 'TXT',
        name,
        data: [
          `id=${random(20) ? id : borrowedIds[random(borrowedIds.length)]}`,
          `version=${'9'.repeat(200)}`,
        ],
      },
      ...Array<Answer>(random(20) ? 1 : 40).fill({ type: 'A', name: target, data: '127.0.0.1' }),
    ];
  };
  while (!signal.aborted) {
    const records = packet.encode({ type: 'response', answers: Array.from({ length: 10 }, board).flat() });
    await send(records);
    // With no address in it, so that no change can point it anywhere.
    const seed = packet.encode({
      type: 'response',
      answers: [{ type: 'PTR', name: SERVICE_NAME, data: `${count}.${SERVICE_NAME}` }],
    });
    await send(mutate('stream', { random, seeds: [seed], maxBytes: 9000 }));
    await sleep(30);
  }
  socket.close();
  return count;
}
