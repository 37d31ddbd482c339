import { spawnSync } from 'node:child_process';
import { cp, mkdir, readFile, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { SOURCE_MAP } from '../app/api/build-folder.ts';
import { parseAppImage } from '../app/formats/app-image.ts';
import { PROTOCOL_VERSION } from '../firmware/protocol/constants.ts';
import { DESCRIPTOR_OFFSET, PROJECT_NAME, writeFleetDescriptor } from '../firmware/protocol/image.ts';
import manifest from '../package.json' with { type: 'json' };
import { bundleWithMap } from './firmware-bundle.ts';
import { findToolchain, installSteps } from './firmware-toolchain.ts';

const ROOT = fileURLToPath(new URL('../', import.meta.url));

/** Builds the ESP-IDF project in `project`, and gives the release folder. */
export async function buildFirmware(project: string, environment: NodeJS.ProcessEnv): Promise<string> {
  const toolchain = findToolchain(project, environment);
  if (!toolchain) throw new Error(installSteps(process.platform));

  const { script, map } = await bundleWithMap('firmware/core/main.ts');
  const bundle = Buffer.from(script);
  const descriptor = writeFleetDescriptor({ protocol: PROTOCOL_VERSION, virtualOnly: false }, bundle);
  // CMake's cache holds absolute paths, so each toolchain has a folder of its own.
  const build = `build/${toolchain.name}`;
  await mkdir(join(project, build), { recursive: true });
  await writeFile(join(project, 'build/descriptor.bin'), descriptor);
  // ESP-IDF would prefer an old sdkconfig to changed defaults.
  await rm(join(project, build, 'sdkconfig'), { force: true });

  const [command, ...prefix] = toolchain.idfPy;
  const options = ['-B', build, `-DSDKCONFIG=${toolchain.project}/${build}/sdkconfig`];
  const { status } = spawnSync(
    command,
    [...prefix, ...options, `-DPROJECT_VER=${manifest.version}`, 'build'],
    {
      cwd: project,
      env: environment,
      stdio: 'inherit',
    },
  );
  if (status !== 0) throw new Error('ESP-IDF could not build the firmware. Its messages are above.');

  checkImage(await readFile(join(project, build, `${PROJECT_NAME}.bin`)), descriptor);
  const release = join(project, 'build/release');
  await copyRelease(join(project, build), release);
  await writeFile(join(release, SOURCE_MAP), map);
  return release;
}

function checkImage(image: Buffer, descriptor: Uint8Array): void {
  const { valid, problems } = parseAppImage(image);
  if (!valid) throw new Error(`The build gave no valid image. ${problems.join(' ')}`);
  if (!image.subarray(DESCRIPTOR_OFFSET, DESCRIPTOR_OFFSET + descriptor.length).equals(descriptor)) {
    throw new Error('The image does not hold the script where boards and the app look for it.');
  }
}

/** What a flasher needs, and the ELF file, which turns a crash's addresses into lines. */
async function copyRelease(build: string, release: string): Promise<void> {
  const flasherArgs = JSON.parse(await readFile(join(build, 'flasher_args.json'), 'utf8')) as {
    flash_files: Record<string, string>;
  };
  await rm(release, { recursive: true, force: true });
  for (const file of [
    'flasher_args.json',
    `${PROJECT_NAME}.elf`,
    ...Object.values(flasherArgs.flash_files),
  ]) {
    await cp(join(build, file), join(release, file));
  }
}

export function addToLibrary(release: string, environment: NodeJS.ProcessEnv): void {
  const { status } = spawnSync(
    process.execPath,
    [join(ROOT, 'bin/mimifleet.js'), 'firmware', 'add', release],
    {
      env: environment,
      stdio: 'inherit',
    },
  );
  if (status !== 0)
    throw new Error(`The firmware is built, but ${release} could not be added to the library.`);
}

if (import.meta.main) {
  try {
    const release = await buildFirmware(join(ROOT, 'firmware/esp32'), process.env);
    console.log(`The release is in ${release}`);
    addToLibrary(release, process.env);
  } catch (error) {
    console.error(error instanceof Error ? error.message : error);
    process.exitCode = 1;
  }
}
