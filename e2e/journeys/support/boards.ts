import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import Database from 'better-sqlite3';
import { seeded } from '../../../app/simulator/seeds.ts';
import { buildVirtualImage, type VirtualImageOptions } from '../../../app/simulator/virtual-image.ts';

export function usingModel({ url }: { url: string }) {
  return seeded({ 'llm.baseUrl': url, 'llm.apiKey': 'stand-in-key' });
}

/** Does to a stopped board in `dir` what erasing its flash would: it keeps its id, and loses its key and pairings. */
export function eraseBoard(dir: string) {
  const database = new Database(join(dir, 'boards.sqlite'));
  database.exec("DELETE FROM shelves WHERE kind = 'settings' OR name = 'identity'");
  database.close();
}

export async function writeImage(folder: string, options: VirtualImageOptions) {
  const path = join(folder, `${options.version}.bin`);
  await writeFile(path, await buildVirtualImage(options));
  return path;
}
