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
    deserialize: (message: string): unknown => JSON.parse(message),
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

export function engineGone(): FleetError {
  return new FleetError('engine-gone', 'The connection to the engine was lost.');
}
