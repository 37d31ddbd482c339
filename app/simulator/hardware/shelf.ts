/** Named bytes that outlast a power cut. Each change is whole or absent, even if the process is killed. */
export interface Shelf {
  get(name: string): Buffer | undefined;
  entries(): Iterable<[string, Buffer]>;
  /** Applies all the changes or none. Null removes a name. */
  change(changes: [name: string, bytes: Buffer | null][]): void;
}

export type ShelfKind = 'files' | 'settings' | 'slots' | 'state';
export type Shelves = Record<ShelfKind, Shelf>;

/** Stored buffers are never altered, so boards can share them. `save` is told of each change first. */
export function createShelf(initial: Iterable<[string, Buffer]> = [], save?: Shelf['change']): Shelf {
  const content = new Map(initial);
  return {
    get: (name) => content.get(name),
    entries: () => content.entries(),
    change(changes) {
      save?.(changes);
      for (const [name, bytes] of changes) {
        if (bytes) content.set(name, bytes);
        else content.delete(name);
      }
    },
  };
}

export function createShelves(create: (kind: ShelfKind) => Shelf): Shelves {
  return {
    files: create('files'),
    settings: create('settings'),
    slots: create('slots'),
    state: create('state'),
  };
}

export function readRecord(shelf: Shelf, name: string): unknown {
  const bytes = shelf.get(name);
  return bytes && JSON.parse(bytes.toString());
}

export function writeRecord(shelf: Shelf, name: string, record: object): void {
  shelf.change([[name, Buffer.from(JSON.stringify(record))]]);
}
