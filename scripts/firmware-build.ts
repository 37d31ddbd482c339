import { spawnSync } from 'node:child_process';
import { hash } from 'node:crypto';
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
  // ESP-IDF refuses a folder that was built in another place, or with another Python or compiler.
  const build = `build/${hash('sha256', JSON.stringify([project, toolchain])).slice(0, 8)}`;
  await mkdir(join(project, build), { recursive: true });
  // ESP-IDF would prefer an old sdkconfig to changed defaults.
  await rm(join(project, build, 'sdkconfig'), { force: true });

  const [command, ...prefix] = toolchain.idfPy;
  const options = ['-B', build, `-DSDKCONFIG=${build}/sdkconfig`, `-DPROJECT_VER=${manifest.version}`];
  const { status } = spawnSync(command, [...prefix, ...options, 'build'], {
    cwd: project,
    // Left over from another project, these would replace our chip and settings.
    env: { ...environment, IDF_TARGET: undefined, SDKCONFIG_DEFAULTS: undefined },
    stdio: 'inherit',
  });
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
