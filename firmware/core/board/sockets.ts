import type { Frame } from '../../protocol/frames.ts';
import type { Host, ServerName } from '../host.ts';
import type { Events } from './events.ts';
import type { Settings } from './settings.ts';

export interface Socket {
  send(frame: Frame): void;
  /** Sends what is queued first. `onClose` is called before this returns. */
  close(code: number, reason: string): void;
}

export interface SocketHandlers {
  /** Only for a dialled socket. */
  onOpen?(): void;
  /** A text frame comes as a string. `size` is in bytes. */
  onMessage(frame: Frame, size: number): void;
  /** Called once, whichever side closed, and also when dialling fails. */
  onClose(reason: string): void;
}

export interface Upgrade {
  /** The path with its query. */
  target: string;
  authorization: string;
  origin: string;
}

/** To refuse a client, close its socket and give null. */
export type Acceptor = (socket: Socket, upgrade: Upgrade) => SocketHandlers | null;

/** Hands each WebSocket's events to the module that owns it. */
export class Sockets {
  readonly #host: Host;
  readonly #settings: Settings;
  readonly #acceptors = new Map<ServerName, Acceptor>();
  readonly #handlers = new Map<number, SocketHandlers>();

  constructor(host: Host, events: Events, settings: Settings) {
    this.#host = host;
    this.#settings = settings;
    events.on('socket-open', ({ socket, server, target, authorization, origin }) => {
      if (!server) return this.#handlers.get(socket)?.onOpen?.();
      const handlers = this.#acceptors.get(server)?.(this.#socket(socket), { target, authorization, origin });
      if (handlers) this.#handlers.set(socket, handlers);
    });
    events.on('socket-message', ({ socket, binary }, bytes) =>
      this.#handlers.get(socket)?.onMessage(binary ? bytes : host.utf8.decode(bytes), bytes.length),
    );
    events.on('socket-close', ({ socket, reason }) => this.#closed(socket, reason));
  }

  serve(server: ServerName, accept: Acceptor): void {
    this.#acceptors.set(server, accept);
    this.#host.sockets.listen(server);
  }

  /** Goes through the proxy, if one is set. */
  dial(url: string, handlers: SocketHandlers): Socket {
    const id = this.#host.sockets.connect(url, this.#settings.proxy());
    this.#handlers.set(id, handlers);
    return this.#socket(id);
  }

  #socket(id: number): Socket {
    return {
      send: (frame) => this.#host.sockets.send(id, frame),
      close: (code, reason) => {
        this.#host.sockets.close(id, code, reason);
        this.#closed(id, reason);
      },
    };
  }

  #closed(id: number, reason: string): void {
    const handlers = this.#handlers.get(id);
    this.#handlers.delete(id);
    handlers?.onClose(reason);
  }
}
