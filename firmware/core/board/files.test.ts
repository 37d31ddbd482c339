import * as fc from 'fast-check';
import { createHash, randomBytes } from 'node:crypto';
import { expect, test } from 'vitest';
import type { Host } from '../host.ts';
import { Events } from './events.ts';
import { Files } from './files.ts';
import { Log } from './log.ts';

const sha256 = (bytes: Uint8Array | string) => createHash('sha256').update(bytes).digest('hex');

/** Flash that claims to have room and then fails part-way through a write, as SPIFFS does near its limit. */
function unreliableFlash() {
  const stored = new Map<string, Buffer>();
  const flash = { stored, writesLeft: Infinity, failsRemoves: false, bytesMoved: 0, boot };
  const open = (path: string) =>
    stored.get(path) ?? expect.unreachable(`${path} was missed, which scans the flash`);
  const write = () => {
    if (flash.writesLeft-- <= 0) throw Object.assign(new Error('Full.'), { code: 'full' });
  };
  const read = (path: string, offset: number, length: number) => {
    flash.bytesMoved += length;
    return open(path).subarray(offset, offset + length);
  };
  const files: Host['files'] = {
    list: () => Array.from(stored, ([path, { length }]) => ({ path, size: length })),
    read,
    append(path, bytes) {
      const part = flash.writesLeft > 0 ? bytes : bytes.subarray(0, bytes.length >> 1);
      if (flash.writesLeft >= 0) stored.set(path, Buffer.concat([stored.get(path) ?? Buffer.alloc(0), part]));
      flash.bytesMoved += part.length;
      write();
    },
    rename(from, to) {
      write();
      expect(stored.has(to)).toBe(false);
      stored.set(to, open(from)).delete(from);
    },
    remove(path) {
      if (flash.failsRemoves) write();
      open(path);
      stored.delete(path);
    },
    sha256: (path, length) => sha256(read(path, 0, length)),
    usage: () => ({ totalBytes: 1e9, usedBytes: 0 }),
  };
  function boot() {
    const utf8 = {
      encode: (text: string) => Buffer.from(text),
      decode: (bytes: Uint8Array) => Buffer.from(bytes).toString(),
    };
    const host = { files, utf8, system: { random: randomBytes }, log: { write() {} } } as unknown as Host;
    const events = new Events((_, error) => expect.unreachable(String(error)));
    return new Files(host, events, new Log(host, events), 'ready');
  }
  return flash;
}

const step = fc.record({
  action: fc.constantFrom('write', 'append', 'append', 'remove'),
  path: fc.constantFrom('a', 'b'),
  text: fc.string({ unit: fc.constantFrom('x', '\n', '猫'), maxLength: 6 }),
  writesLeft: fc.oneof(fc.constant(Infinity), fc.nat(4)),
  after: fc.constantFrom('go on', 'reboot', 'lose power'),
});

const REMOVED_MID_APPEND = [
  { action: 'write', path: 'b', text: '', writesLeft: Infinity, after: 'go on' },
  { action: 'append', path: 'b', text: '猫', writesLeft: 1, after: 'go on' },
  { action: 'remove', path: 'b', text: '', writesLeft: 1, after: 'lose power' },
  { action: 'write', path: 'b', text: 'x', writesLeft: Infinity, after: 'go on' },
] as const;

test('whatever fails, and whenever the power goes, each file is whole and no finished write is lost', async () => {
  await fc.assert(
    fc.property(fc.array(step, { maxLength: 12 }), (steps) => {
      const flash = unreliableFlash();
      let files = flash.boot();
      const possible: Record<string, (string | null)[]> = { a: [null], b: [null] };
      for (const { action, path, text, writesLeft, after } of steps) {
        Object.assign(flash, { writesLeft, failsRemoves: after === 'lose power' });
        const next = possible[path]!.map(
          (old) => ({ write: text, append: (old ?? '') + text, remove: null })[action],
        );
        try {
          files[action](path, text);
          possible[path] = next;
        } catch (error) {
          expect(error).toMatchObject({ kind: 'storage-full' });
          possible[path]!.push(...next);
        }
        if (after !== 'go on') files = flash.boot();
        for (const [name, contents] of Object.entries(possible)) {
          const content = files.readText(name);
          expect(contents).toContain(content);
          expect(files.list(name)).toHaveLength(content === null ? 0 : 1);
          if (content !== null) expect(files.sha256(name)).toBe(sha256(content));
        }
      }
      flash.writesLeft = Infinity;
      flash.boot();
      for (const [name, content] of flash.stored) expect(possible[name]).toContain(content.toString());
    }),
    { seed: 1, numRuns: 1000, examples: [[[...REMOVED_MID_APPEND]]] },
  );
});

test('an append, and its recovery, cost the same however large the file', () => {
  const [small, large] = [1_000_000, 5_000_000].map((size) => {
    const flash = unreliableFlash();
    flash.stored.set('log', Buffer.alloc(size));
    const files = flash.boot();
    Object.assign(flash, { writesLeft: 1 });
    expect(() => files.append('log', 'one more line\n')).toThrow('flash is full');
    flash.writesLeft = Infinity;
    expect(flash.boot().size('log')).toBe(size + 14);
    return flash.bytesMoved;
  });
  expect(large).toBe(small);
  expect(large).toBeLessThan(200);
});

test('a synced version counts while the file only grows', () => {
  const files = unreliableFlash().boot();
  files.write('log', 'one\n');
  files.append('log', 'two\n');
  files.markSynced({ path: 'log', size: 4, sha256: sha256('uno\n') });
  expect(files.syncedBytes('log')).toBe(0);
  files.markSynced({ path: 'log', size: 4, sha256: sha256('one\n') });
  files.append('log', 'three\n');
  expect(files.syncedBytes('log')).toBe(4);
  files.write('log', 'other\n');
  expect(files.syncedBytes('log')).toBe(0);
});
