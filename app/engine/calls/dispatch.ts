import { z } from 'zod';
import { FleetError } from '../../api/errors.ts';
import { type Method, PARAMS } from '../../api/methods.ts';
import type { Client } from './clients.ts';
import type { Handlers } from '../feature.ts';

/** The one way from a client to a handler, so that none runs on parameters that its schema has not passed. */
export function dispatch<M extends Method>(
  handlers: Handlers<M>,
  method: string,
  params: unknown,
  client: Client,
): unknown {
  if (!Object.hasOwn(handlers, method))
    throw new FleetError('usage', `The engine has no method ${method.slice(0, 80)}.`);
  const name = method as M;
  return handlers[name](checkParams(name, params) as never, client);
}

export function checkParams(method: Method, params: unknown): unknown {
  const parsed = PARAMS[method].safeParse(params);
  if (!parsed.success) throw new FleetError('usage', `${method}: ${z.prettifyError(parsed.error)}`);
  return parsed.data;
}
