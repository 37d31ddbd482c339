import { randomUUID } from 'node:crypto';
import { mkdir, readFile, rename, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { FleetError } from '../../api/errors.ts';
import type { FirmwareImage } from '../../api/records.ts';
import type { Services } from '../feature.ts';
import { unpack } from '../images/unpack.ts';
import { checkUpdateImage, type UpdateImage } from '../images/update-image.ts';

export interface LoadedImage extends UpdateImage {
  bytes: Uint8Array;
}

/** The firmware images that may be sent to boards, kept as files beside the database. */
export class Library {
  readonly #store: Services['store'];
  readonly #folder: string;
  /** A fleet's updates share one copy of their image. */
  #last: { sha256: string; image: Promise<LoadedImage> } | undefined;

  constructor({ store, dataFolder }: Services) {
    this.#store = store;
    this.#folder = join(dataFolder, 'images');
  }

  async add(file: Uint8Array): Promise<FirmwareImage> {
    const { bytes, ...checked } = accept(unpack(file));
    const image = { ...checked, addedAt: Date.now() };
    const draft = join(this.#folder, `${randomUUID()}.tmp`);
    await mkdir(this.#folder, { recursive: true });
    await writeFile(draft, bytes, { flush: true });
    await rename(draft, this.#pathOf(image.sha256));
    await this.#store.updates.addImage(image);
    this.#last = undefined;
    return image;
  }

  /** The file is checked anew, as it may have been damaged on the disk. */
  load(sha256: string): Promise<LoadedImage> {
    if (this.#last?.sha256 !== sha256) {
      const image = readFile(this.#pathOf(sha256)).then(accept, () => {
        throw new FleetError('not-found', 'That image is not in the library. Add it again.');
      });
      this.#last = { sha256, image };
    }
    return this.#last.image;
  }

  #pathOf(sha256: string): string {
    return join(this.#folder, `${sha256}.bin`);
  }
}

function accept(bytes: Uint8Array): LoadedImage {
  const verdict = checkUpdateImage(bytes);
  if ('refusal' in verdict) throw new FleetError('bad-image', `The image was refused. ${verdict.refusal}`);
  return { ...verdict.image, bytes: bytes.subarray(0, verdict.image.size) };
}
