import { type ClientSide, type EngineSide, type TextChannel, unwrap } from './channel.ts';
import type { EventName, Events } from './events.ts';
import type { Method, Params, Results } from './methods.ts';
import { engineGone, openRpc } from './rpc.ts';

export interface FleetClient {
  /** Rejects with a `FleetError`. */
  call<M extends Method>(method: M, params: Params<M>): Promise<Results[M]>;
  /** Gives the function that stops listening. */
  on<E extends EventName>(event: E, listener: (payload: Events[E]) => void): () => void;
  onAny(listener: ClientSide['emit']): void;
  onClose(listener: () => void): void;
  close(): void;
}

export function createClient(channel: TextChannel): FleetClient {
  const listeners = new Set<ClientSide['emit']>();
  const local: ClientSide = {
    emit: (event, payload) => listeners.forEach((listener) => listener(event, payload)),
  };
  const rpc = openRpc<EngineSide>(local, channel);
  return {
    async call<M extends Method>(method: M, params: Params<M>): Promise<Results[M]> {
      if (rpc.$closed) throw engineGone();
      return unwrap(await rpc.$call('call', method, params)) as Results[M];
    },
    on<E extends EventName>(wanted: E, listener: (payload: Events[E]) => void): () => void {
      const filter: ClientSide['emit'] = (event, payload) => {
        if (event === wanted) listener(payload as Events[E]);
      };
      listeners.add(filter);
      return () => listeners.delete(filter);
    },
    onAny: (listener) => listeners.add(listener),
    onClose: (listener) => channel.onClose(listener),
    close: () => channel.close(),
  };
}
