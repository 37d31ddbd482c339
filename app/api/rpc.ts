import { type BirpcReturn, createBirpc } from 'birpc';
import type { TextChannel } from './channel.ts';
import { FleetError } from './errors.ts';

export function openRpc<Remote extends object>(
  local: object,
  channel: TextChannel,
): BirpcReturn<Remote, object, false> {
  const rpc = createBirpc<Remote, object, false>(local, {
    post: (message: string) => channel.send(message),
    on: (listener) => channel.onMessage(listener),
    serialize: (message) => JSON.stringify(message),
    deserialize: (text: string) => parseMessage(text, local),
    proxify: false,
    // Deadlines belong to the engine's calls on boards; here only the channel can fail.
    timeout: -1,
    onGeneralError: (error) => {
      if (error instanceof SyntaxError) channel.close();
      return error instanceof SyntaxError;
    },
  });
  channel.onClose(() => rpc.$close(engineGone()));
  return rpc;
}

/** The library would call whatever a request names, such as `constructor`, and crashes on a message that is no object. */
function parseMessage(text: string, local: object): unknown {
  const message = JSON.parse(text) as { t?: unknown; m?: unknown; a?: unknown; i?: unknown } | null;
  const { t: type, m: name, a: args, i: id = '' } = message ?? {};
  const isRequest =
    type === 'q' && typeof name === 'string' && Object.hasOwn(local, name) && Array.isArray(args);
  if (typeof id === 'string' && (isRequest || type === 's')) return message;
  throw new SyntaxError('The message is neither a call nor an answer.');
}

export function engineGone(): FleetError {
  return new FleetError('engine-gone', 'The connection to the engine was lost.');
}
