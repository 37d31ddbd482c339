import { readFile } from 'node:fs/promises';
import { SourceMap, type SourceMapPayload, type SourceMapping } from 'node:module';
import { join } from 'node:path';
import { z } from 'zod';
import { FleetError } from '../../api/errors.ts';
import type { CrashDetail, StackFrame } from '../../api/telemetry-records.ts';
import { BUNDLE_MAP_FILE } from '../own-files.ts';
import { ifMissing, replaceFile } from '../disk.ts';

const SCRIPT_FRAME = /bundle\.js:(\d+):(\d+)/;
const MAX_FRAMES = 100;
const MAP = z.object({
  version: z.literal(3),
  bundleHash: z.string().regex(/^[0-9a-f]{32}$/),
  mappings: z.string().regex(/^[A-Za-z0-9+/,;]*$/),
  names: z.array(z.string()),
  sources: z.array(z.string()),
  sourcesContent: z.array(z.string().nullable()),
});
type BundleMap = z.infer<typeof MAP>;

/** The source maps of firmware bundles, kept as files beside the database and named by the bundle's hash. */
export class SourceMaps {
  readonly #folder: string;

  constructor(dataFolder: string) {
    this.#folder = join(dataFolder, 'source-maps');
  }

  async add(text: string): Promise<string> {
    const { bundleHash } = parseMap(text);
    await replaceFile(this.#pathOf(bundleHash), text);
    return bundleHash;
  }

  /** Boards run this build's firmware long after the app has been updated, so its map is copied when one does. */
  async keepOwnIfFor(bundleHash: string): Promise<void> {
    if (await readIfThere(this.#pathOf(bundleHash))) return;
    const own = await readIfThere(BUNDLE_MAP_FILE);
    if (own && parseMap(own).bundleHash === bundleHash) await this.add(own);
  }

  async trace(stack: string, bundleHash: string | null): Promise<Pick<CrashDetail, 'frames' | 'mapping'>> {
    const lines = stack
      .split('\n', MAX_FRAMES)
      .map((line) => line.trim())
      .filter(Boolean);
    const unmapped = lines.map((text) => ({ text, source: null }));
    if (!SCRIPT_FRAME.test(stack)) return { frames: unmapped, mapping: 'native' };
    if (bundleHash) await this.keepOwnIfFor(bundleHash);
    const text = bundleHash && (await readIfThere(this.#pathOf(bundleHash)));
    if (!text) return { frames: unmapped, mapping: 'missing' };
    const map = parseMap(text);
    const positions = new SourceMap(map as unknown as SourceMapPayload);
    return {
      frames: lines.map((line) => ({ text: line, source: locate(line, map, positions) })),
      mapping: 'mapped',
    };
  }

  #pathOf(bundleHash: string): string {
    return join(this.#folder, `${bundleHash}.map`);
  }
}

function locate(frame: string, map: BundleMap, positions: SourceMap): StackFrame['source'] {
  const [, line, column] = SCRIPT_FRAME.exec(frame) ?? [];
  const entry: Partial<SourceMapping> = line ? positions.findEntry(Number(line) - 1, Number(column) - 1) : {};
  if (!entry.originalSource) return null;
  const { originalLine = 0, originalColumn = 0 } = entry;
  const code = map.sourcesContent[map.sources.indexOf(entry.originalSource)]?.split('\n')[originalLine];
  return {
    file: entry.originalSource,
    line: originalLine + 1,
    column: originalColumn + 1,
    code: code?.trim().slice(0, 200) ?? null,
  };
}

function parseMap(text: string): BundleMap {
  try {
    return MAP.parse(JSON.parse(text));
  } catch {
    throw new FleetError(
      'usage',
      "That is not a firmware's source map. A release folder has it as bundle.js.map.",
    );
  }
}

function readIfThere(path: string | URL): Promise<string | undefined> {
  return readFile(path, 'utf8').catch(ifMissing);
}
