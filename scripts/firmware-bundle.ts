import { build } from 'esbuild';
import { createHash } from 'node:crypto';
import { mkdir, rename, writeFile } from 'node:fs/promises';
import { fileURLToPath } from 'node:url';
import { BUNDLE_MARK } from '../firmware/protocol/bundle-hash.ts';
import { BUNDLE_CAPACITY } from '../firmware/protocol/image.ts';

const ROOT = new URL('../', import.meta.url);

/** Bundles an entry point into one script that defines the global `firmware`, as every host expects. */
export async function bundleWithMap(entry: string): Promise<{ script: string; map: string }> {
  const { outputFiles } = await build({
    entryPoints: [fileURLToPath(new URL(entry, ROOT))],
    bundle: true,
    minify: true,
    write: false,
    format: 'iife',
    globalName: 'firmware',
    platform: 'neutral',
    target: 'es2023',
    // QuickJS counts a line's columns in bytes, and a source map in UTF-16 units. In ASCII they agree.
    charset: 'ascii',
    sourcemap: 'external',
    outfile: fileURLToPath(new URL('bundle.js', ROOT)),
    legalComments: 'none',
    loader: { '.md': 'text' },
  });
  const output = (ending: string): string =>
    outputFiles.find(({ path }) => path.endsWith(ending))?.text ?? '';
  const bundleHash = createHash('sha256').update(output('.js')).digest('hex').slice(0, 32);
  const script = output('.js').replace(BUNDLE_MARK, BUNDLE_MARK.replace(/0+$/, bundleHash));
  const size = Buffer.byteLength(script);
  if (size > BUNDLE_CAPACITY) {
    throw new Error(`${entry} bundles to ${size} bytes, but the image has room for ${BUNDLE_CAPACITY}.`);
  }
  return { script, map: JSON.stringify({ ...(JSON.parse(output('.map')) as object), bundleHash }) };
}

export async function bundleScript(entry: string): Promise<string> {
  return (await bundleWithMap(entry)).script;
}

export async function writeFirmwareBundle(): Promise<void> {
  const folder = new URL('out/firmware/', ROOT);
  const draft = new URL(`bundle.${process.pid}.tmp`, folder);
  await mkdir(folder, { recursive: true });
  const { script, map } = await bundleWithMap('firmware/core/main.ts');
  for (const [name, text] of Object.entries({ 'bundle.js.map': map, 'bundle.js': script })) {
    await writeFile(draft, text);
    await rename(draft, new URL(name, folder));
  }
}

if (import.meta.main) await writeFirmwareBundle();
