import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';

/** Runs the real esptool on a port. `seconds` go from its connecting to its last verified write or read. */
export async function timeEsptool(port: string, ...args: string[]) {
  const child = spawn('esptool', ['--port', port, ...args], {
    env: { ...process.env, PYTHONUNBUFFERED: '1' },
  });
  let [output, start, end] = ['', NaN, NaN];
  for (const stream of [child.stdout, child.stderr]) {
    stream.setEncoding('utf8').on('data', (text: string) => {
      output += text;
      if (Number.isNaN(start) && text.includes('Connecting')) start = performance.now();
      if (/Hash of data verified|Read \d+ bytes/.test(text)) end = performance.now();
    });
  }
  const [status] = await once(child, 'close').catch(() => {
    throw new Error('esptool is not on PATH. Install version 5, as from conda-forge.');
  });
  if (status !== 0) throw new Error(`esptool failed:\n${output.slice(-2000)}`);
  return { output, seconds: (end - start) / 1000 };
}

export async function esptool(port: string, ...args: string[]): Promise<string> {
  return (await timeEsptool(port, ...args)).output;
}

/** A build folder's offsets and files. */
export function buildFiles(folder: string): [offset: string, path: string][] {
  const { flash_files: files } = JSON.parse(readFileSync(join(folder, 'flasher_args.json'), 'utf8'));
  return Object.entries<string>(files).map(([offset, file]) => [offset, join(folder, file)]);
}

/** A build folder as the engine takes it. */
export function buildSource(folder: string) {
  return {
    files: buildFiles(folder).map(([, path]) => ({ name: path, data: readFileSync(path, 'base64') })),
  };
}
