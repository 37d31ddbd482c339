import type { Host } from '../../../firmware/core/host.ts';
import { checkPath, type FileStore } from '../hardware/file-store.ts';
import type { Hardware } from '../hardware/hardware.ts';
import { PACE } from '../pace.ts';
import { codec } from './codec.ts';
import type { FlashAccess } from './flash-access.ts';
import { checkRange, HostFailure } from './host-error.ts';

export function createFiles({ files, options, flash: chip }: Hardware, flash: FlashAccess): Host['files'] {
  function mounted(): FileStore {
    if ((options.storage ?? chip.storage) !== 'ready') throw new HostFailure('io', 'Storage is not mounted.');
    return files;
  }

  function find(path: string): Buffer | undefined {
    checkPath(path);
    const content = mounted().get(path);
    flash.spend(content ? PACE.openFile : PACE.scanFiles);
    return content;
  }

  function open(path: string): Buffer {
    const content = find(path);
    if (!content) throw new HostFailure('not-found', `There is no file ${path}.`);
    return content;
  }

  function read(path: string, offset: number, length: number): Buffer {
    checkRange(offset, length);
    const part = open(path).subarray(offset, offset + length);
    if (files.damaged.has(path)) throw new HostFailure('io', `${path} cannot be read.`);
    flash.read(part.length);
    return part;
  }

  return {
    list() {
      flash.spend(PACE.scanFiles);
      return mounted().list();
    },
    read: (path, offset, length) => new Uint8Array(read(path, offset, length)),
    append(path, bytes) {
      const content = find(path) ?? Buffer.alloc(0);
      const room = files.room(path, bytes.length);
      if (room !== null) {
        flash.spend(room * PACE.writePerByte);
        flash.write(room, (written) => files.put(path, Buffer.concat([content, bytes.subarray(0, written)])));
      }
      if (room !== bytes.length) throw new HostFailure('full', 'The flash is full.');
    },
    rename(from, to) {
      open(from);
      if (find(to)) throw new HostFailure('exists', `There is already a file ${to}.`);
      flash.writeAtomically(() => files.move(from, to));
    },
    remove(path) {
      open(path);
      flash.writeAtomically(() => files.delete(path));
    },
    sha256: (path, length) => codec.sha256(read(path, 0, length)),
    usage: () => mounted().usage(),
  };
}
