import { DESCRIPTOR_OFFSET } from '../../../firmware/protocol/image.ts';
import { buildAppImage } from '../../formats/app-image.ts';
import { codeLikeFiller } from '../filler.ts';

const PROJECT = 'mimiclaw';
const FIRST_VERSION = /^v?0\.1\.0$/;
const LATER_VERSION = 'v0.1.1';
const BUILD_MARK = 'BUILD-SETTINGS:';
const FILLER_BYTES = 1_100_000;
const CODE_ADDRESS = 0x42000020;

export type StockVersion = '0.1.0' | 'latest';

/** What the stand-in needs to know of the stock image that it stands in for. */
export interface StockBuild {
  /** It has the later version's commands, tools and 64-byte file names. */
  later: boolean;
  /** Compiled in, by `namespace/key`. They are nowhere but in the image. */
  settings: Record<string, string>;
}

/** Has a stock image's name and shape, and no machine code. */
export function buildStockImage(options: {
  version: StockVersion;
  buildSettings?: Record<string, string>;
}): Buffer {
  return buildAppImage({
    project: PROJECT,
    version: options.version === 'latest' ? LATER_VERSION : options.version,
    afterDescriptor: Buffer.from(`${BUILD_MARK}${JSON.stringify(options.buildSettings ?? {})}\0`),
    segments: [{ loadAddress: CODE_ADDRESS, data: codeLikeFiller(FILLER_BYTES) }],
  });
}

/** Null unless the image is stock MimiClaw's. A real one's compiled-in settings cannot be found. */
export function readStockBuild(
  image: Buffer,
  { project, version }: { project: string; version: string },
): StockBuild | null {
  if (project !== PROJECT) return null;
  const start = DESCRIPTOR_OFFSET + BUILD_MARK.length;
  const marked = image.toString('latin1', DESCRIPTOR_OFFSET, start) === BUILD_MARK;
  const json = marked ? image.toString('utf8', start, image.indexOf(0, start)) : '{}';
  return { later: !FIRST_VERSION.test(version), settings: JSON.parse(json) as Record<string, string> };
}
