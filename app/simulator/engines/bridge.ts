import type { QuickJSContext, QuickJSHandle } from 'quickjs-emscripten-core';
import type { Firmware, Host, HostEventHandler } from '../../../firmware/core/host.ts';
import { HostFailure, messageOf } from '../host/host-error.ts';

/**
 * The script's side of the bridge. It builds `host` from a list of names, each a call of one native function
 * with the arguments as JSON, apart from the one that may be bytes. The answer is bytes or JSON too.
 */
const GUEST = `(call, names, entry) => {
  const host = {};
  JSON.parse(names).forEach(([group, name], index) => {
    (host[group] ??= {})[name] = (...values) => {
      const at = values.findIndex((value) => value instanceof Uint8Array);
      let bytes = values[at];
      if (bytes) {
        values[at] = null;
        bytes = (bytes.length === bytes.buffer.byteLength ? bytes : bytes.slice()).buffer;
      }
      const answer = call(index, JSON.stringify(values), at, bytes);
      if (typeof answer !== 'string') return new Uint8Array(answer);
      const { value, code, message } = JSON.parse(answer);
      if (code) throw Object.assign(new Error(message), { code });
      return value;
    };
  });
  const handle = firmware[entry](host);
  return (event, bytes) => void handle(JSON.parse(event), bytes && new Uint8Array(bytes));
}`;

type HostCall = (...values: unknown[]) => unknown;

/** Starts the bundle that the context has evaluated, and gives its handler. */
export function bridge(
  context: QuickJSContext,
  host: Host,
  entry: keyof Firmware,
  onCall: () => void,
): HostEventHandler {
  const groups = Object.entries(host) as [string, Record<string, HostCall>][];
  const names = groups.flatMap(([group, calls]) => Object.keys(calls).map((name) => [group, name]));
  const calls = groups.flatMap(([, group]) => Object.values(group));

  const toGuest = (value: unknown): QuickJSHandle =>
    value instanceof Uint8Array
      ? context.newArrayBuffer(new Uint8Array(value).buffer)
      : context.newString(JSON.stringify(value));

  const native = context.newFunction('call', (index, json, bytesAt, bytes) => {
    onCall();
    const values = JSON.parse(context.getString(json)) as unknown[];
    const at = context.getNumber(bytesAt);
    if (at >= 0) values[at] = context.getArrayBuffer(bytes).consume(({ value }) => value.slice());
    let answer: unknown;
    try {
      const value = calls[context.getNumber(index)]?.(...values);
      answer = value instanceof Uint8Array ? value : { value };
    } catch (error) {
      answer = { code: error instanceof HostFailure ? error.code : 'invalid', message: messageOf(error) };
    }
    return toGuest(answer);
  });

  function invoke(target: QuickJSHandle, values: QuickJSHandle[]): QuickJSHandle {
    const result = context.callFunction(target, context.undefined, values);
    for (const value of values) value.dispose();
    return context.unwrapResult(result);
  }

  const guest = context.unwrapResult(context.evalCode(GUEST, 'bridge.js', { type: 'global' }));
  const handler = invoke(guest, [native, toGuest(names), context.newString(entry)]);
  return (event, bytes) => invoke(handler, (bytes ? [event, bytes] : [event]).map(toGuest)).dispose();
}
