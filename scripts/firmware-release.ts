// The two ends of a firmware build. `npm run firmware:build` runs ESP-IDF between them, and so does the release
// workflow: `firmware-release.ts prepare`, then `firmware-release.ts collect BUILD_FOLDER RELEASE_FOLDER`.
import { cp, mkdir, readFile, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { FLASHER_ARGS, SOURCE_MAP } from '../app/api/build-folder.ts';
import { checkUpdateImage } from '../app/engine/images/update-image.ts';
import { PROTOCOL_VERSION } from '../firmware/protocol/constants.ts';
import {
  DESCRIPTOR_OFFSET,
  PROJECT_NAME,
  SLOT_SIZE,
  writeFleetDescriptor,
} from '../firmware/protocol/image.ts';
import manifest from '../package.json' with { type: 'json' };
import { bundleWithMap } from './firmware-bundle.ts';
import { IDF_VERSION } from './firmware-toolchain.ts';

export const FIRMWARE_PROJECT = fileURLToPath(new URL('../firmware/esp32', import.meta.url));

async function bundleForBoards(): Promise<{ descriptor: Uint8Array; map: string }> {
  const { script, map } = await bundleWithMap('firmware/core/main.ts');
  const flags = { protocol: PROTOCOL_VERSION, virtualOnly: false };
  return { descriptor: writeFleetDescriptor(flags, Buffer.from(script)), map };
}

/** Writes the script where the ESP-IDF project embeds it from. */
export async function prepareBuild(project: string): Promise<void> {
  await mkdir(join(project, 'build'), { recursive: true });
  await writeFile(join(project, 'build/descriptor.bin'), (await bundleForBoards()).descriptor);
}

/** Checks what ESP-IDF built, and keeps what a flasher needs, with what turns a crash into lines. Gives its size. */
export async function collectRelease(build: string, release: string): Promise<string> {
  const { descriptor, map } = await bundleForBoards();
  const image = await readFile(join(build, `${PROJECT_NAME}.bin`));
  if (!image.subarray(DESCRIPTOR_OFFSET, DESCRIPTOR_OFFSET + descriptor.length).equals(descriptor)) {
    throw new Error('The image does not hold the script where boards and the app look for it.');
  }
  const verdict = checkUpdateImage(image);
  if ('refusal' in verdict) throw new Error(`No board could be updated to this image. ${verdict.refusal}`);

  const flasherArgs = JSON.parse(await readFile(join(build, FLASHER_ARGS), 'utf8')) as {
    flash_files: Record<string, string>;
  };
  await rm(release, { recursive: true, force: true });
  for (const file of [FLASHER_ARGS, `${PROJECT_NAME}.elf`, ...Object.values(flasherArgs.flash_files)]) {
    await cp(join(build, file), join(release, file));
  }
  await writeFile(join(release, SOURCE_MAP), map);
  const { version, size } = verdict.image;
  return `Firmware ${version} has ${size} bytes, and leaves ${SLOT_SIZE - size} of its slot free.`;
}

if (import.meta.main) {
  const [step, build, release] = process.argv.slice(2);
  if (step === 'prepare') {
    await prepareBuild(FIRMWARE_PROJECT);
    // As a workflow step's outputs.
    console.log(`version=${manifest.version}\nidf=${IDF_VERSION}`);
  } else if (step === 'collect' && build && release) console.log(await collectRelease(build, release));
  else throw new Error('Give `prepare`, or `collect BUILD_FOLDER RELEASE_FOLDER`.');
}
