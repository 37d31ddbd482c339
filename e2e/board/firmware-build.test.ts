import { execFileSync } from 'node:child_process';
import { mkdir, mkdtemp, readdir, readFile, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { readFleetDescriptor } from '../../firmware/protocol/image.ts';
import manifest from '../../package.json' with { type: 'json' };
import { addToLibrary, buildFirmware } from '../../scripts/firmware-build.ts';
import { installSteps } from '../../scripts/firmware-toolchain.ts';

/** A computer with only the programs that `install` puts on it. They stand in for ESP-IDF and log their calls. */
async function computer() {
  const home = await mkdtemp(join(tmpdir(), 'firmware build '));
  onTestFinished(() => rm(home, { recursive: true, maxRetries: 10 }));
  const project = join(home, 'project');
  const environment = {
    PATH: join(home, 'bin'),
    MIMIFLEET_DATA: join(home, 'data'),
    MIMIFLEET_KEYCHAIN: 'off',
  };
  async function install(path: string, behaviour: Record<string, string>) {
    const variables = Object.entries(behaviour).map(([name, value]) => `${name}='${value}'`);
    const standIn = join(import.meta.dirname, '../stand-ins/esp-idf.ts');
    await mkdir(dirname(join(home, path)), { recursive: true });
    const script = `#!/bin/sh\necho "$*" >> '${home}/calls'\n${variables.join(' ')} exec '${process.execPath}' '${standIn}' "$@"`;
    await writeFile(join(home, path), script, { mode: 0o755 });
  }
  async function installIdf(behaviour: Record<string, string>) {
    await install('python/bin/python', behaviour);
    Object.assign(environment, { IDF_PATH: join(home, 'idf'), IDF_PYTHON_ENV_PATH: join(home, 'python') });
  }
  const lastCall = async () => (await readFile(join(home, 'calls'), 'utf8')).trim().split('\n').at(-1);
  return {
    project,
    environment,
    install,
    installIdf,
    lastCall,
    build: () => buildFirmware(project, environment),
  };
}

// The stand-ins are shell scripts.
describe.runIf(process.platform !== 'win32')('npm run firmware:build', () => {
  test('an installed ESP-IDF gives the library a release, whatever project it was last set up for', async () => {
    const { environment, installIdf, build } = await computer();
    Object.assign(environment, { IDF_TARGET: 'esp32', SDKCONFIG_DEFAULTS: 'other.defaults' });
    await installIdf({ VERSION: 'ESP-IDF v5.5.2' });
    const release = await build();
    expect((await readdir(release)).sort()).toEqual([
      'bootloader',
      'bundle.js.map',
      'flasher_args.json',
      'mimiclaw-fleet.bin',
      'mimiclaw-fleet.elf',
      'ota_data_initial.bin',
      'partition_table',
    ]);
    expect(readFleetDescriptor(await readFile(join(release, 'mimiclaw-fleet.bin')))?.virtualOnly).toBe(false);

    addToLibrary(release, environment);
    const library = execFileSync(process.execPath, ['bin/mimifleet.js', '--json', 'firmware'], {
      env: environment,
    });
    expect(JSON.parse(String(library))).toContainEqual(
      expect.objectContaining({ version: manifest.version }),
    );
  });

  test('another version of ESP-IDF and a stopped Docker give way to Podman', async () => {
    const { project, install, installIdf, lastCall, build } = await computer();
    await installIdf({ VERSION: 'ESP-IDF v5.4.1' });
    await install('bin/docker', { FAULT: 'stopped' });
    await install('bin/podman', {});
    using errors = vi.spyOn(console, 'error').mockReturnValue();
    await build();
    expect(errors.mock.calls.join()).toMatch(/is ESP-IDF v5\.4\.1.*docker: Cannot connect/);
    expect(await lastCall()).toContain(`--volume ${project}:/project:z --workdir /project`);
    expect(await lastCall()).toContain('docker.io/espressif/idf:v5.5.5 idf.py');
  });

  test.runIf(process.platform === 'linux').each([
    { engine: 'an engine that runs as root', OWNER: '1000', asUser: true },
    { engine: 'a rootless engine', OWNER: '0', asUser: false },
  ])("$engine builds as the files' owner", async ({ OWNER, asUser }) => {
    const { install, lastCall, build } = await computer();
    await install('bin/docker', { OWNER, FAULT: 'compile' });
    await expect(build()).rejects.toThrow('could not build');
    expect((await lastCall())?.includes('--user')).toBe(asUser);
  });

  test('a build folder is used again, until ESP-IDF changes', async () => {
    const { project, installIdf, build } = await computer();
    for (const VERSION of ['ESP-IDF v5.5.1', 'ESP-IDF v5.5.1', 'ESP-IDF v5.5.5']) {
      await installIdf({ VERSION, FAULT: 'compile' });
      await expect(build()).rejects.toThrow('could not build');
    }
    const entries = await readdir(join(project, 'build'), { withFileTypes: true });
    expect(entries.filter((entry) => entry.isDirectory())).toHaveLength(2);
  });

  test.each([
    ['compile', 'could not build'],
    ['oversize', 'too large'],
    ['misplace', 'does not hold the script'],
  ])('a build with the fault %s gives no release', async (fault, message) => {
    const { project, installIdf, build } = await computer();
    await installIdf({ VERSION: 'ESP-IDF v5.5.5', FAULT: fault });
    await expect(build()).rejects.toThrow(message);
    expect(await readdir(join(project, 'build'))).not.toContain('release');
  });

  test("with neither, the steps are those for the user's system", async () => {
    await expect((await computer()).build()).rejects.toThrow(installSteps(process.platform));
    expect(installSteps('win32')).toContain('export.ps1');
    expect(installSteps('darwin')).toContain('brew install');
    expect(installSteps('linux')).toContain('apt-get install');
  });
});
