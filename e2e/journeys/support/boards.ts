import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { buildVirtualImage, type VirtualImageOptions } from '../../../app/simulator/virtual-image.ts';
import { type SettingKey, SETTINGS } from '../../../firmware/protocol/settings.ts';

/** Settings for a new virtual board, by their keys. */
export function seeded(values: Partial<Record<SettingKey, string>>) {
  return Object.entries(values).map(([name, value]) => {
    const [namespace, key] = SETTINGS[name as SettingKey].nvs;
    return { namespace, key, value };
  });
}

export function usingModel({ url }: { url: string }) {
  return seeded({ 'llm.baseUrl': url, 'llm.apiKey': 'stand-in-key' });
}

export async function writeImage(folder: string, options: VirtualImageOptions) {
  const path = join(folder, `${options.version}.bin`);
  await writeFile(path, await buildVirtualImage(options));
  return path;
}
