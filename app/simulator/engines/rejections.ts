/**
 * Reaches QuickJS's rejection tracker, for which the library has no binding. No script can stand in for it,
 * as none sees the promise of an async function that was called and dropped.
 *
 * The numbers here are those of the pinned build. Each is checked, so another build fails at once.
 */
import {
  type JSContextPointer,
  type JSValuePointer,
  Lifetime,
  type QuickJSContext,
  type QuickJSEmscriptenModule,
  type QuickJSFFI,
  type QuickJSHandle,
} from 'quickjs-emscripten-core';
import { UNKNOWN_LAYOUT } from './arena.ts';
import { WebAssembly } from './webassembly.ts';

/** The export entry of `QTS_bjson_encode`, which we never call: a name of two letters, and the kind "function". */
const SPARE_EXPORT = '\x02Ka\x00';
/** The kind "table", and index 0 in the two bytes that the function's index took. */
const TABLE_EXPORT = [1, 0x80, 0];
/** Words of `JSRuntime`. The list of jobs, while it is empty, points to itself. */
const TRACKER_AT = 45;
const JOBS_AT = 47;
const VALUE_BYTES = 8;

/**
 * A table takes only WebAssembly's functions, and this makes one of ours:
 * `(module (func (export "f") (import "m" "f") (param i32 i64 i64 i32 i32)))`
 */
const ADAPTER = '0061736d01000000 01090160057f7e7e7f7f00 020701016d01660000 07050101660000';

interface Internals {
  rt: { value: number };
  ffi: QuickJSFFI;
  module: QuickJSEmscriptenModule & { _QTS_bjson_encode: unknown };
}

/** Makes the build export its table of functions, which is what C's function pointers index. */
export function exportTable(wasm: Buffer): Buffer {
  const at = wasm.indexOf(SPARE_EXPORT);
  if (at < 0) throw new Error(UNKNOWN_LAYOUT);
  wasm.set(TABLE_EXPORT, at + SPARE_EXPORT.length - 1);
  return wasm;
}

/** Gives a function that takes the reasons of the promises that are rejected and have no handler yet. */
export function trackRejections(context: QuickJSContext): () => unknown[] {
  const { rt, ffi, module } = context as unknown as Internals;
  const table = module._QTS_bjson_encode;
  const fields = new Uint32Array(module.HEAPU8.buffer, rt.value, JOBS_AT + 1);
  if (!(table instanceof WebAssembly.Table) || fields[JOBS_AT] !== rt.value + JOBS_AT * 4) {
    throw new Error(UNKNOWN_LAYOUT);
  }

  const scratch = module._malloc(VALUE_BYTES) as JSValuePointer;
  const unhandled = new Map<bigint, QuickJSHandle>();

  function track(owner: JSContextPointer, promise: bigint, _reason: bigint, isHandled: number): void {
    if (isHandled) {
      unhandled.get(promise)?.dispose();
      unhandled.delete(promise);
      return;
    }
    new DataView(module.HEAPU8.buffer).setBigInt64(scratch, promise, true);
    const free = (held: JSValuePointer): void => ffi.QTS_FreeValuePointer(owner, held);
    const held = ffi.QTS_DupValuePointer(owner, scratch);
    unhandled.set(promise, new Lifetime(held, undefined, free, context.runtime));
  }

  const adapter = new WebAssembly.Module(Buffer.from(ADAPTER.replaceAll(' ', ''), 'hex'));
  fields[TRACKER_AT] = table.grow(1, new WebAssembly.Instance(adapter, { m: { f: track } }).exports.f);

  return () => {
    const promises = [...unhandled.values()];
    unhandled.clear();
    return promises.flatMap((promise) => {
      const state = promise.consume((held) => context.getPromiseState(held));
      if (state.type !== 'rejected') return [];
      const reason: unknown = context.dump(state.error);
      // `dump` has disposed of a reason that is itself a promise.
      if (state.error.alive) state.error.dispose();
      return [reason];
    });
  };
}
