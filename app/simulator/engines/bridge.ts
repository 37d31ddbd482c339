import type { QuickJSContext, QuickJSHandle } from 'quickjs-emscripten-core';
import { messageOf } from '../../../firmware/core/board/text.ts';
import type { Firmware, Host, HostEventHandler } from '../../../firmware/core/host.ts';
import { HostFailure } from '../host/host-error.ts';

/** Stands in the place of an argument that was sent ahead. Pieces without it are left from a call that failed. */
const AHEAD = '\0ahead';

/**
 * The script's side of the bridge. It builds `host` from a list of names, each a call of one native function
 * with the arguments as JSON. The answer is bytes or JSON.
 *
 * Bytes and long texts go ahead of the call in pieces. A whole copy would count against the script's heap,
 * which it does not on a board.
 */
const GUEST = `(call, put, names, entry) => {
  const PIECE = 8192;
  const sendAhead = (value, place) => {
    const isBytes = value instanceof Uint8Array;
    if (!isBytes && !(typeof value === 'string' && value.length > PIECE)) return value;
    for (let at = 0; at === 0 || at < value.length; at += PIECE) {
      const piece = value.slice(at, at + PIECE);
      put(place, at, isBytes ? piece.buffer : JSON.stringify(piece));
    }
    return ${JSON.stringify(AHEAD)};
  };
  const host = {};
  JSON.parse(names).forEach(([group, name], index) => {
    (host[group] ??= {})[name] = (...values) => {
      const answer = call(index, JSON.stringify(values.map(sendAhead)));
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

  const ahead = new Map<number, (Uint8Array | string)[]>();
  const put = context.newFunction('put', (placeHandle, at, piece) => {
    const place = context.getNumber(placeHandle);
    const pieces = context.getNumber(at) === 0 ? [] : (ahead.get(place) ?? []);
    ahead.set(place, pieces);
    pieces.push(
      context.typeof(piece) === 'string'
        ? (JSON.parse(context.getString(piece)) as string)
        : context.getArrayBuffer(piece).consume(({ value }) => value.slice()),
    );
  });

  const call = context.newFunction('call', (index, json) => {
    onCall();
    const values = JSON.parse(context.getString(json)) as unknown[];
    for (const [place, pieces] of ahead) {
      if (values[place] !== AHEAD) continue;
      values[place] = typeof pieces[0] === 'string' ? pieces.join('') : Buffer.concat(pieces as Uint8Array[]);
    }
    ahead.clear();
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
  const handler = invoke(guest, [call, put, toGuest(names), context.newString(entry)]);
  return (event, bytes) => invoke(handler, (bytes ? [event, bytes] : [event]).map(toGuest)).dispose();
}
