import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Build, BuildFolder } from '../../api/build-folder.ts';
import { FleetError } from '../../api/errors.ts';
import type { FirmwareImage } from '../../api/records.ts';
import { parseAppImage } from '../../formats/app-image.ts';
import { parsePartitionTable } from '../../formats/partition-table.ts';
import { SourceMaps } from '../crashes/source-maps.ts';
import { replaceFile } from '../disk.ts';
import type { Services } from '../feature.ts';
import { unpack } from '../images/unpack.ts';
import { checkUpdateImage, type UpdateImage } from '../images/update-image.ts';
import type { BootParts } from './queries.ts';

export interface LoadedImage extends UpdateImage {
  bytes: Buffer;
}

/** The firmware images that may be sent to boards, kept as files beside the database. */
export class Library {
  readonly #store: Services['store'];
  readonly #folder: string;
  readonly #maps: SourceMaps;

  constructor({ store, dataFolder }: Services) {
    this.#store = store;
    this.#folder = join(dataFolder, 'images');
    this.#maps = new SourceMaps(dataFolder);
  }

  async add(file: Uint8Array, parts: BootParts | null = null): Promise<FirmwareImage> {
    const { bytes, ...image } = accept(unpack(file));
    await replaceFile(this.#pathOf(image.sha256), bytes);
    await this.#store.updates.addImage({ ...image, addedAt: Date.now() }, parts);
    return (await this.find(image.sha256)) ?? notInLibrary();
  }

  async addBuild({ app, bootloader, partitionTable, sourceMap }: BuildFolder): Promise<FirmwareImage> {
    const problems = {
      bootloader: parseAppImage(Buffer.from(bootloader.data, 'base64')).problems,
      'partition table': parsePartitionTable(Buffer.from(partitionTable.data, 'base64')).problems,
    };
    for (const [part, [problem]] of Object.entries(problems)) {
      if (problem) throw new FleetError('bad-image', `The build's ${part} is damaged. ${problem}`);
    }
    if (sourceMap) await this.#maps.add(Buffer.from(sourceMap, 'base64').toString());
    return this.add(Buffer.from(app.data, 'base64'), { bootloader, partitionTable, appOffset: app.offset });
  }

  async find(sha256: string): Promise<FirmwareImage | undefined> {
    return (await this.#store.updates.images()).find((image) => image.sha256 === sha256);
  }

  /** The file is checked anew, as it may have been damaged on the disk. */
  load(sha256: string): Promise<LoadedImage> {
    return readFile(this.#pathOf(sha256)).then(accept, notInLibrary);
  }

  /** All that a blank board has to be flashed with. */
  async loadBuild(sha256: string): Promise<Build> {
    const { bytes, version } = await this.load(sha256);
    const parts = await this.#store.updates.bootParts(sha256);
    if (!parts)
      throw new FleetError(
        'not-found',
        `The library has no bootloader for ${version}. Add its build folder.`,
      );
    const { appOffset, ...rest } = parts;
    return { ...rest, app: { offset: appOffset, data: bytes.toString('base64') } };
  }

  #pathOf(sha256: string): string {
    return join(this.#folder, `${sha256}.bin`);
  }
}

function notInLibrary(): never {
  throw new FleetError('not-found', 'That image is not in the library. Add it again.');
}

function accept(bytes: Uint8Array): LoadedImage {
  const verdict = checkUpdateImage(bytes);
  if ('refusal' in verdict) throw new FleetError('bad-image', `The image was refused. ${verdict.refusal}`);
  return { ...verdict.image, bytes: Buffer.from(bytes.buffer, bytes.byteOffset, verdict.image.size) };
}
