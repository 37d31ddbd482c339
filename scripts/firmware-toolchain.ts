import { spawnSync } from 'node:child_process';
import { join } from 'node:path';

export const IDF_VERSION = 'v5.5.5';
const IMAGE = `docker.io/espressif/idf:${IDF_VERSION}`;

export interface Toolchain {
  /** The command that stands for `idf.py`, run in the project's folder. */
  idfPy: [command: string, ...prefix: string[]];
  version: string;
}

/** Null if the program fails. One that is there then gives its reason, such as a socket that the user may not open. */
function outputOf([command, ...args]: Toolchain['idfPy'], env: NodeJS.ProcessEnv): string | null {
  const { status, stdout, stderr } = spawnSync(command, args, { env, encoding: 'utf8', timeout: 60_000 });
  if (status === 0) return stdout.trim();
  if (stderr) console.error(`${command}: ${stderr.trim()}`);
  return null;
}

/** ESP-IDF's export script sets both variables. Its own Python is named, as Windows cannot run `idf.py` itself. */
function installed(environment: NodeJS.ProcessEnv): Toolchain | null {
  const { IDF_PATH, IDF_PYTHON_ENV_PATH } = environment;
  if (!IDF_PATH || !IDF_PYTHON_ENV_PATH) return null;
  const python = join(
    IDF_PYTHON_ENV_PATH,
    process.platform === 'win32' ? 'Scripts/python.exe' : 'bin/python',
  );
  const idfPy: Toolchain['idfPy'] = [python, join(IDF_PATH, 'tools/idf.py')];
  const version = outputOf([...idfPy, '--version'], environment);
  if (version && /\bv5\.5\b/.test(version)) return { idfPy, version };
  console.error(
    `${IDF_PATH} is not used: it ${version ? `is ${version}, and 5.5 is needed` : 'does not run'}.`,
  );
  return null;
}

/**
 * An engine that runs as root would leave files that belong to root. A rootless one shows the user's files as root's,
 * and only its root may write them. Either may be called `docker`, so a container is asked what it sees.
 */
function userOption(engine: string, run: string[], env: NodeJS.ProcessEnv): string[] {
  if (process.platform !== 'linux') return [];
  const { stdout } = spawnSync(engine, [...run, '--entrypoint', 'stat', IMAGE, '--format=%u', '.'], {
    env,
    encoding: 'utf8',
    // The first run shows the image's download.
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  return stdout.trim() === '0' ? [] : ['--user', `${process.getuid?.() ?? 0}:${process.getgid?.() ?? 0}`];
}

function container(project: string, environment: NodeJS.ProcessEnv): Toolchain | null {
  // `info` fails where the client is installed but its engine is not running.
  const engine = ['docker', 'podman'].find((name) => outputOf([name, 'info'], environment) !== null);
  if (!engine) return null;
  const run = ['run', '--rm', '--volume', `${project}:/project:z`, '--workdir', '/project'];
  const variables = ['--env', 'HOME=/tmp', '--env', 'IDF_GIT_SAFE_DIR=*'];
  return {
    idfPy: [engine, ...run, ...userOption(engine, run, environment), ...variables, IMAGE, 'idf.py'],
    version: IDF_VERSION,
  };
}

export function findToolchain(project: string, environment: NodeJS.ProcessEnv): Toolchain | null {
  return installed(environment) ?? container(project, environment);
}

export function installSteps(platform: NodeJS.Platform): string {
  const clone = `git clone --branch ${IDF_VERSION} --depth 1 --recursive --shallow-submodules https://github.com/espressif/esp-idf.git`;
  const packages =
    platform === 'darwin'
      ? 'brew install cmake ninja python3'
      : 'sudo apt-get install git cmake ninja-build python3-venv libusb-1.0-0   # or your system’s like';
  const steps =
    platform === 'win32'
      ? [`${clone} $HOME\\esp-idf`, '& $HOME\\esp-idf\\install.ps1 esp32s3', '. $HOME\\esp-idf\\export.ps1']
      : [packages, `${clone} ~/esp-idf`, '~/esp-idf/install.sh esp32s3', '. ~/esp-idf/export.sh'];
  return [
    'Building the firmware needs ESP-IDF 5.5, or a running Docker or Podman. Neither was found.',
    '',
    `Either start Docker or Podman, which will fetch ${IMAGE},`,
    `or install ESP-IDF${platform === 'win32' ? ' from PowerShell, with Git and Python at hand' : ''}. If you have it already, only the last line is needed:`,
    '',
    ...steps.map((step) => `  ${step}`),
    '',
    'Then run `npm run firmware:build` again in the same terminal.',
  ].join('\n');
}
