import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { seeded } from '../../../app/simulator/seeds.ts';
import { buildVirtualImage, type VirtualImageOptions } from '../../../app/simulator/virtual-image.ts';

export function usingModel({ url }: { url: string }) {
  return seeded({ 'llm.baseUrl': url, 'llm.apiKey': 'stand-in-key' });
}

export async function writeImage(folder: string, options: VirtualImageOptions) {
  const path = join(folder, `${options.version}.bin`);
  await writeFile(path, await buildVirtualImage(options));
  return path;
}
