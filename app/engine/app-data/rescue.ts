import { Clients } from '../calls/clients.ts';
import { dispatch } from '../calls/dispatch.ts';
import type { Engine } from '../engine.ts';
import { appDataHandlers, type AppDataOptions } from './app-data.ts';

/** Stands in for an engine that cannot start. Each client learns why, and can still restore a backup. */
export function rescueEngine(cause: unknown, options: AppDataOptions): Engine {
  const handlers = appDataHandlers(options);
  const clients = new Clients();
  return {
    accept(channel) {
      clients.accept(channel, (method, params, client) => {
        // What still opens may lack its latest changes or a table, and would pass for a good backup.
        if (!Object.hasOwn(handlers, method) || method === 'data.backup') throw cause;
        return dispatch(handlers, method, params, client);
      });
    },
    whenIdle: () => Promise.resolve(),
    stop: () => Promise.resolve(),
  };
}
