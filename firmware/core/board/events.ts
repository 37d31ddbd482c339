import type { HeapSample, PinState } from '../../protocol/records.ts';
import type { SettingKey } from '../../protocol/settings.ts';
import type { HostEvent } from '../host.ts';

export type BoardEvent =
  | HostEvent
  | { type: 'file-changed'; path: string; appended?: boolean }
  | { type: 'file-synced'; path: string }
  | { type: 'file-damaged'; message: string }
  | { type: 'settings-changed'; keys: SettingKey[] }
  | { type: 'pin-changed'; state: PinState }
  | { type: 'inbox-changed' }
  /** Why a chat service's connection failed, or null once it works or starts anew. */
  | { type: 'service-state'; name: string; error: unknown }
  /** The app gave the time. SNTP gives it without an event. */
  | { type: 'clock-set' }
  /** Asks for a heap sample now, carrying this mark. */
  | { type: 'heap-mark'; mark: NonNullable<HeapSample['mark']> };

/** Undoes a registration. Harmless if repeated. */
export type Stop = () => void;

type Listener<Event> = (event: Event, bytes: Uint8Array) => void;

const NO_BYTES = new Uint8Array(0);

/** Carries the host's events and the board's own. A listener that throws harms no other. */
export class Events {
  readonly #listeners = new Map<BoardEvent['type'], Listener<never>[]>();
  readonly #onFault: (type: BoardEvent['type'], error: unknown) => void;

  constructor(onFault: (type: BoardEvent['type'], error: unknown) => void) {
    this.#onFault = onFault;
  }

  on<Type extends BoardEvent['type']>(
    type: Type,
    listener: Listener<Extract<BoardEvent, { type: Type }>>,
  ): Stop {
    const others = (): Listener<never>[] =>
      this.#listeners.get(type)?.filter((one) => one !== listener) ?? [];
    this.#listeners.set(type, [...others(), listener]);
    return () => void this.#listeners.set(type, others());
  }

  emit(event: BoardEvent, bytes: Uint8Array = NO_BYTES): void {
    for (const listener of this.#listeners.get(event.type) ?? []) {
      try {
        listener(event as never, bytes);
      } catch (error) {
        this.#onFault(event.type, error);
      }
    }
  }
}
