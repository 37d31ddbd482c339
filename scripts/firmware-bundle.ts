import { build } from 'esbuild';
import { mkdir, rename, writeFile } from 'node:fs/promises';
import { fileURLToPath } from 'node:url';
import { BUNDLE_CAPACITY } from '../firmware/protocol/image.ts';

const ROOT = new URL('../', import.meta.url);

/** Bundles an entry point into one script that defines the global `firmware`, as every host expects. */
export async function bundleScript(entry: string): Promise<string> {
  const { outputFiles } = await build({
    entryPoints: [fileURLToPath(new URL(entry, ROOT))],
    bundle: true,
    minify: true,
    write: false,
    format: 'iife',
    globalName: 'firmware',
    platform: 'neutral',
    target: 'es2023',
    charset: 'utf8',
    legalComments: 'none',
    loader: { '.md': 'text' },
  });
  const script = outputFiles.map((file) => file.text).join('');
  const size = Buffer.byteLength(script);
  if (size > BUNDLE_CAPACITY) {
    throw new Error(`${entry} bundles to ${size} bytes, but the image has room for ${BUNDLE_CAPACITY}.`);
  }
  return script;
}

export async function writeFirmwareBundle(): Promise<void> {
  const folder = new URL('out/firmware/', ROOT);
  const draft = new URL(`bundle.${process.pid}.tmp`, folder);
  await mkdir(folder, { recursive: true });
  await writeFile(draft, await bundleScript('firmware/core/main.ts'));
  await rename(draft, new URL('bundle.js', folder));
}

if (import.meta.main) await writeFirmwareBundle();
