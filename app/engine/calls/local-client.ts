import { MessageChannel, type MessagePort } from 'node:worker_threads';
import type { TextChannel } from '../../api/channel.ts';
import { createClient, type FleetClient } from '../../api/client.ts';
import type { Engine } from '../engine.ts';

/** A client of an engine in the same process. */
export function connectLocally(engine: Engine): FleetClient {
  const [near, far] = channelPair();
  engine.accept(far);
  return createClient(near);
}

export function channelPair(): [TextChannel, TextChannel] {
  const { port1, port2 } = new MessageChannel();
  return [channelOf(port1), channelOf(port2)];
}

function channelOf(port: MessagePort): TextChannel {
  return {
    send: (message) => port.postMessage(message),
    onMessage: (listener) => port.on('message', listener),
    onClose: (listener) => port.on('close', listener),
    close: () => port.close(),
  };
}
