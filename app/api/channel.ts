import { type ErrorData, FleetError } from './errors.ts';
import type { EventName } from './events.ts';

/** A two-way stream of text messages: a local socket, a WebSocket, or the preload port. */
export interface TextChannel {
  send(message: string): void;
  onMessage(listener: (message: string) => void): void;
  onClose(listener: () => void): void;
  close(): void;
}

export type Answer = { result: unknown } | { error: ErrorData };

export function unwrap(answer: Answer): unknown {
  if ('error' in answer) throw new FleetError(answer.error.code, answer.error.message);
  return answer.result;
}

export interface EngineSide {
  call(method: string, params: unknown): Promise<Answer>;
}

export interface ClientSide {
  emit(event: EventName, payload: unknown): void;
}
