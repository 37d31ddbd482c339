import { spawnSync } from 'node:child_process';
import { mkdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import manifest from '../package.json' with { type: 'json' };
import { collectRelease, FIRMWARE_PROJECT, prepareBuild } from './firmware-release.ts';
import { findToolchain, installSteps } from './firmware-toolchain.ts';

const ROOT = fileURLToPath(new URL('../', import.meta.url));

/** Builds the ESP-IDF project in `project`, and gives the release folder. */
export async function buildFirmware(project: string, environment: NodeJS.ProcessEnv): Promise<string> {
  const toolchain = findToolchain(project, environment);
  if (!toolchain) throw new Error(installSteps(process.platform));

  await prepareBuild(project);
  // CMake's cache holds absolute paths, so each toolchain has a folder of its own.
  const build = `build/${toolchain.name}`;
  await mkdir(join(project, build), { recursive: true });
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

  const release = join(project, 'build/release');
  console.log(await collectRelease(join(project, build), release));
  return release;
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
    const release = await buildFirmware(FIRMWARE_PROJECT, process.env);
    console.log(`The release is in ${release}`);
    addToLibrary(release, process.env);
  } catch (error) {
    console.error(error instanceof Error ? error.message : error);
    process.exitCode = 1;
  }
}
