import { onScopeDispose, shallowRef } from 'vue';
import type { ClientSide, TextChannel } from '../../api/channel.ts';
import { createClient, type FleetClient } from '../../api/client.ts';
import type { EventName, Events } from '../../api/events.ts';
import type { Method, Params, Results } from '../../api/methods.ts';
import { engineGone } from '../../api/rpc.ts';
import type { WindowPort } from '../../api/window-port.ts';
import { keepSocketOpen } from './socket.ts';

declare global {
  interface Window {
    mimiFleet?: WindowPort;
  }
}

export const connection = shallowRef<'connecting' | 'open' | 'lost' | 'no-token'>('connecting');

/** Grows whenever all that was loaded may be stale: on each connection, and each change of engine. */
export const generation = shallowRef(0);

let client: FleetClient | null = null;
const listeners = new Set<ClientSide['emit']>();

export function connect(): void {
  const port = window.mimiFleet;
  if (!port) return keepSocketOpen({ onOpen: attach, onDown: detach, probe });
  // The port lasts as long as the page: the window's host replaces a lost engine behind it.
  attach({
    send: (message) => port.send(message),
    onMessage: (listener) => port.onMessage(listener),
    onClose: () => undefined,
    close: () => undefined,
  });
}

function attach(channel: TextChannel): void {
  client = createClient(channel);
  client.onAny((event, payload) => listeners.forEach((listener) => listener(event, payload)));
  client.on('app.switched', reloadAll);
  connection.value = 'open';
  reloadAll();
}

export function reloadAll(): void {
  generation.value++;
}

function detach(reason: 'lost' | 'no-token'): void {
  client = null;
  connection.value = reason;
}

function probe(): void {
  // Any answer will do, a refusal too.
  call('app.info', {}).catch(() => undefined);
}

export function call<M extends Method>(method: M, params: Params<M>): Promise<Results[M]> {
  return client ? client.call(method, params) : Promise.reject(engineGone());
}

/** Listens, across reconnections, for as long as the calling component or store lives. */
export function useEvent<E extends EventName>(wanted: E, listener: (payload: Events[E]) => void): void {
  const filter: ClientSide['emit'] = (event, payload) => {
    if (event === wanted) listener(payload as Events[E]);
  };
  listeners.add(filter);
  onScopeDispose(() => listeners.delete(filter));
}

type BoardEvent = { [E in EventName]: Events[E] extends { boardId: string } ? E : never }[EventName];

/** Events of the board that was open before may still be on their way. */
export function useBoardEvent<E extends BoardEvent>(
  wanted: E,
  boardId: string,
  listener: (payload: Events[E]) => void,
): void {
  useEvent(wanted, (payload) => {
    if (payload.boardId === boardId) listener(payload);
  });
}
