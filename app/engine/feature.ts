import type { Method, Params, Results } from '../api/methods.ts';
import type { Client, Clients } from './calls/clients.ts';
import type { Ports } from './drivers/serial/ports.ts';
import type { Fleet } from './fleet/fleet.ts';
import type { UsbBoards } from './fleet/usb-boards.ts';
import type { Storage } from './store/storage.ts';
import type { Store } from './store/store.ts';
import type { TimeWatch } from './time-watch.ts';

export interface Services {
  dataFolder: string;
  store: Store;
  storage: Storage;
  time: TimeWatch;
  fleet: Fleet;
  clients: Clients;
  ports: Ports;
  usb: UsbBoards;
}

export type Handlers<M extends Method> = {
  [Name in M]: (params: Params<Name>, client: Client) => Results[Name] | Promise<Results[Name]>;
};

export interface Feature<M extends Method> {
  handlers: Handlers<M>;
  /** Called once the links have closed, and before the store does. */
  stop?: () => void | Promise<void>;
}
