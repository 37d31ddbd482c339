import { readFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import variant from '@jitl/quickjs-ng-wasmfile-release-sync';
import {
  newQuickJSWASMModuleFromVariant,
  newVariant,
  type QuickJSEmscriptenModule,
  type QuickJSRuntime,
} from 'quickjs-emscripten-core';
import { Arena } from './arena.ts';
import { bridge } from './bridge.ts';
import { type Engine, RunawayError } from './engine.ts';

/** Node has this global, but its types come only with the DOM's. */
declare const WebAssembly: {
  compile(bytes: Uint8Array): Promise<object>;
  Memory: new (limits: { initial: number; maximum: number }) => { buffer: ArrayBuffer };
};

/** 16 MB, the least that this build accepts. */
const MEMORY_PAGES = 256;
/** A board allows 32 KB, at 330 bytes a call. A call takes half of that here, so this gives the same depth. */
const STACK_BYTES = 16 * 1024;
/** QuickJS polls every 10,000 jumps or calls. Counting polls, unlike time, is the same on a busy computer. */
const MAX_POLLS_PER_EVENT = 2000;
/** For a loop of slow host calls, which polls seldom. */
const MAX_EVENT_MS = 20_000;
/** As on a board, where garbage that is left for hours looks like a leak. */
const COLLECT_EVERY_MS = 5 * 60_000;
const JOBS_PER_BATCH = 1000;
const EXHAUSTED_BYTES = 16 * 1024;

let compiled: Promise<object> | undefined;

/** Each boot gets a new instance, so nothing that a crash has damaged is used again. */
async function createRuntime(): Promise<{ runtime: QuickJSRuntime; arena: Arena }> {
  const path = createRequire(import.meta.url).resolve('@jitl/quickjs-ng-wasmfile-release-sync/wasm');
  compiled ??= readFile(path).then((bytes) => WebAssembly.compile(bytes));
  const wasmMemory = new WebAssembly.Memory({ initial: MEMORY_PAGES, maximum: MEMORY_PAGES });
  const quickjs = await newQuickJSWASMModuleFromVariant(
    newVariant(variant, { wasmMemory, wasmModule: await compiled }),
  );

  // The library does not check its own allocations, and would write to address 0.
  const { module } = quickjs as unknown as { module: QuickJSEmscriptenModule };
  const malloc = module._malloc.bind(module);
  module._malloc = (size) => {
    const address = malloc(size);
    if (address === 0) throw new RangeError('out of memory');
    return address;
  };

  const arena = new Arena(wasmMemory.buffer, malloc);
  const runtime = quickjs.newRuntime();
  arena.findCollector();
  runtime.setMaxStackSize(STACK_BYTES);
  return { runtime, arena };
}

/** 32-bit QuickJS-ng under a board's memory and stack caps. */
export async function quickJsEngine(bundle: Buffer): Promise<Engine> {
  const { runtime, arena } = await createRuntime();
  const context = runtime.newContext();
  let polls = 0;
  let deadline = 0;
  const isRunaway = (): boolean => polls > MAX_POLLS_PER_EVENT || performance.now() > deadline;
  runtime.setInterruptHandler(() => {
    polls++;
    arena.reviewCollection();
    return isRunaway();
  });

  function run<Result>(step: () => Result): Result {
    polls = 0;
    deadline = performance.now() + MAX_EVENT_MS;
    let result: Result;
    try {
      result = step();
      while (runtime.hasPendingJob() && !isRunaway()) runtime.executePendingJobs(JOBS_PER_BATCH).unwrap();
    } catch (error) {
      throw crashOf(error);
    }
    if (isRunaway()) throw crashOf(null);
    arena.reviewCollection();
    return result;
  }

  /** The library wraps what the script threw, as `cause`. */
  function crashOf(error: unknown): Error {
    const thrown = error instanceof Error && 'cause' in error ? error.cause : error;
    // QuickJS throws null when it has no room even for an error.
    const words =
      thrown === null && arena.figures().lowest < EXHAUSTED_BYTES ? 'out of memory' : String(thrown);
    const { name = 'Error', message = words, stack = '' } = Object(thrown) as Partial<Error>;
    return isRunaway()
      ? Object.assign(new RunawayError('The script ran for too long without returning.'), { stack })
      : Object.assign(new Error(message), { name, stack });
  }

  return {
    start(host, entry) {
      const handler = run(() => {
        context.unwrapResult(context.evalCode(bundle.toString(), 'bundle.js', { type: 'global' })).dispose();
        return bridge(context, host, entry, () => arena.reviewCollection());
      });
      let collectedMs = 0;
      return (event, bytes) => {
        if (host.system.uptimeMs() - collectedMs >= COLLECT_EVERY_MS) {
          collectedMs = host.system.uptimeMs();
          arena.askForCollection();
        }
        run(() => handler(event, bytes));
      };
    },
    heap: () => arena.figures(),
  };
}
