import { execFile } from 'node:child_process';
import { promisify } from 'node:util';

/** Runs the real esptool on a port, and gives what it printed. */
export async function esptool(port: string, ...args: string[]): Promise<string> {
  const { stdout } = await promisify(execFile)('esptool', ['--port', port, ...args], {
    maxBuffer: 1 << 26,
  }).catch((error) => {
    if (error.code === 'ENOENT')
      throw new Error('esptool is not on PATH. Install version 5, as from conda-forge.');
    throw new Error(`esptool failed:\n${error.stdout}${error.stderr}`);
  });
  return stdout;
}
