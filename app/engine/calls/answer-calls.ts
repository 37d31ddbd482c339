import type { Answer, ClientSide, EngineSide, TextChannel } from '../../api/channel.ts';
import { FleetError, toErrorData } from '../../api/errors.ts';
import { openRpc } from '../../api/rpc.ts';

/** Answers a client's calls on a channel. Gives the function that sends it an event. */
export function answerCalls(
  channel: TextChannel,
  handle: (method: string, params: unknown) => unknown,
): ClientSide['emit'] {
  const local: EngineSide = {
    async call(method: unknown, params): Promise<Answer> {
      try {
        if (typeof method !== 'string') throw new FleetError('usage', 'A call has to name its method.');
        return { result: await handle(method, params) };
      } catch (error) {
        return { error: toErrorData(error) };
      }
    },
  };
  const rpc = openRpc<ClientSide>(local, channel);
  return (event, payload) => {
    if (!rpc.$closed) void rpc.$callEvent('emit', event, payload);
  };
}
