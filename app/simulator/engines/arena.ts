import { SCRIPT_HEAP_BYTES, type ScriptHeap } from './engine.ts';

/** dlmalloc keeps each chunk's size in the word before its data, with flags in the low three bits. */
const HEAD_BYTES = 4;
const FLAG_BITS = 7;
const IN_USE = 2;
/** QuickJS's first limit for collecting cycles, by which its place in the runtime is found. */
const FIRST_GC_THRESHOLD = 256 * 1024;
const GC_GROWTH = 1.5;
const KB = 1024;
const UNTOUCHED = Buffer.alloc(64 * KB);

/**
 * The script's heap: the last 4 MB of a WebAssembly memory that cannot grow.
 *
 * This build of QuickJS cannot ask its allocator for a block's size, so its own limit, usage figure and
 * collection trigger count 8 bytes a block. All three are therefore taken from the allocator itself.
 */
export class Arena {
  readonly #words: Uint32Array;
  readonly #bytes: Buffer;
  readonly #start: number;
  #thresholdIndex = -1;
  #usedAfterCollection = 0;
  #collectionAsked = false;

  constructor(memory: ArrayBuffer, malloc: (size: number) => number) {
    this.#words = new Uint32Array(memory);
    this.#bytes = Buffer.from(memory);
    // Ballast takes the rest. Its pages are never touched, so they cost nothing.
    const probe = malloc(KB) + KB;
    const ballast = malloc(memory.byteLength - SCRIPT_HEAP_BYTES - probe) - HEAD_BYTES;
    this.#start = ballast + (this.#head(ballast) & ~FLAG_BITS);
  }

  /** To be called when the runtime is all that the arena holds. */
  findCollector(): void {
    this.#thresholdIndex = this.#words.indexOf(FIRST_GC_THRESHOLD, this.#start / 4);
    if (this.#thresholdIndex < 0) throw new Error('This build of QuickJS is laid out in an unknown way.');
  }

  /** Applies QuickJS's own rule to true sizes: collect cycles whenever the heap has grown by half. */
  reviewCollection(): void {
    if (this.#words[this.#thresholdIndex] === 0) return;
    const used = SCRIPT_HEAP_BYTES - this.#walk().free;
    if (this.#collectionAsked) this.#usedAfterCollection = used;
    this.#collectionAsked = false;
    if (used > this.#usedAfterCollection * GC_GROWTH) this.askForCollection();
  }

  /** QuickJS does so before it makes its next object. */
  askForCollection(): void {
    this.#collectionAsked = true;
    this.#words[this.#thresholdIndex] = 0;
  }

  figures(): ScriptHeap {
    const { free, largest } = this.#walk();
    return { free, largest, lowest: Math.min(free, this.#neverTouched()) };
  }

  #head(address: number): number {
    return this.#words[address / 4] ?? 0;
  }

  #walk(): { free: number; largest: number } {
    let free = 0;
    let largest = 0;
    let address = this.#start;
    for (;;) {
      const head = this.#head(address);
      const next = address + (head & ~FLAG_BITS);
      if (!(head & IN_USE)) {
        // Free neighbours are always merged, so a free chunk without a used one after it is the open end.
        if (!(this.#head(next) & IN_USE)) break;
        free += next - address;
        largest = Math.max(largest, next - address);
      }
      address = next;
    }
    const rest = this.#bytes.length - address;
    return { free: free + rest, largest: Math.max(largest, rest) };
  }

  /** Memory starts as zeros, so this catches even a peak that came and went within one event. */
  #neverTouched(): number {
    let end = this.#bytes.length;
    for (const step of [UNTOUCHED.length, KB]) {
      while (UNTOUCHED.compare(this.#bytes, end - step, end, 0, step) === 0) end -= step;
    }
    return this.#bytes.length - end;
  }
}
