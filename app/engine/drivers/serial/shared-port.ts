import { EventEmitter } from 'node:events';
import { unplugged } from './port-errors.ts';
import type { Port, PortEvents } from './port.ts';

/** What a link or a terminal gets of a port: the bytes, and no way to reset the board. */
export type ConsolePort = Pick<Port, 'path' | 'usb' | 'closed' | 'events' | 'write'> & { close(): void };

/** One open port with several users. It closes when the last of them leaves. */
export class SharedPort {
  readonly port: Port;
  readonly #users = new Set<ConsolePort>();

  constructor(port: Port) {
    this.port = port;
    port.events.on('data', (bytes) => this.#users.forEach((user) => user.events.emit('data', bytes)));
    port.events.on('close', () => this.#users.forEach((user) => user.close()));
  }

  join(): ConsolePort {
    const { port } = this;
    const users = this.#users;
    const user: ConsolePort = {
      path: port.path,
      usb: port.usb,
      events: new EventEmitter<PortEvents>(),
      get closed() {
        return !users.has(user);
      },
      write: (bytes) => (user.closed ? Promise.reject(unplugged(port.path)) : port.write(bytes)),
      close: () => {
        if (!users.delete(user)) return;
        if (users.size === 0) void port.close();
        user.events.emit('close');
      },
    };
    users.add(user);
    return user;
  }
}
