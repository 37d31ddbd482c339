import { MessageChannel, type MessagePort } from 'node:worker_threads';
import type { TextChannel } from '../../api/channel.ts';
import { createClient, type FleetClient } from '../../api/client.ts';
import type { Engine } from '../engine.ts';

/** A client of an engine in the same process. */
export function connectLocally(engine: Engine): FleetClient {
  const { port1, port2 } = new MessageChannel();
  engine.accept(channelOf(port1));
  return createClient(channelOf(port2));
}

function channelOf(port: MessagePort): TextChannel {
  return {
    send: (message) => port.postMessage(message),
    onMessage: (listener) => port.on('message', listener),
    onClose: (listener) => port.on('close', listener),
    close: () => port.close(),
  };
}
