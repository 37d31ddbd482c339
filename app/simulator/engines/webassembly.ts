interface Api {
  compile(bytes: Uint8Array): Promise<object>;
  Instance: new (module: object, imports: object) => { exports: Record<string, unknown> };
  Memory: new (limits: { initial: number; maximum: number }) => { buffer: ArrayBuffer };
  Module: new (bytes: Uint8Array) => object;
  Table: new () => { grow(count: number, value: unknown): number };
}

/** Node has this global, but its types come only with the DOM's. */
export const { WebAssembly } = globalThis as unknown as { WebAssembly: Api };
