import { ERASED_BYTE, hex, isErased, md5, SECTOR_SIZE } from '../../formats/bytes.ts';
import { ERASE_BLOCK_SIZE } from '../../formats/loader-frames.ts';
import { type Region, split } from '../drivers/loader/read-flash.ts';
import type { Session } from './job.ts';

/** From this many sectors on, it is quicker to erase and write their whole block. */
const SECTORS_WORTH_A_BLOCK = 8;
/** A block that begins with this many differing sectors is not worth asking about any further. */
const HOPELESS_SECTORS = 3;
const MAX_RUN_SIZE = 0x200000;
const ATTEMPTS = 3;

/** Bytes for a sector boundary. The rest of their last sector is erased. */
export interface Part {
  offset: number;
  data: Buffer;
}

export function erasedPart({ offset, size }: Region): Part {
  return { offset, data: Buffer.alloc(size, ERASED_BYTE) };
}

export function md5Hex(bytes: Buffer): string {
  return md5(bytes).toString('hex');
}

/** Makes the flash equal these parts, in their order, writing only what differs. Gives the bytes written. */
export async function writeParts(session: Session, parts: Part[]): Promise<number> {
  const whole = parts.map(toWholeSectors);
  const runs: Part[] = [];
  session.meter.begin('comparing', sizeOf(whole));
  for (const part of whole)
    runs.push(...(await findDiffering(session, part, (size) => session.meter.add(size))));
  if (runs.length > 0) session.meter.begin('writing', sizeOf(runs));
  for (const run of runs) await writeVerified(session, run);
  return sizeOf(runs);
}

async function writeVerified(session: Session, run: Part): Promise<void> {
  const { loader, meter } = session;
  let counted = 0;
  const count = (share: number): void => {
    const reached = Math.max(counted, Math.round(share * run.data.length));
    meter.add(reached - counted);
    counted = reached;
  };
  let rest = [run];
  for (let attempt = 1; ; attempt++) {
    try {
      for (const piece of rest) {
        if (isErased(piece.data)) await loader.erase(regionOf(piece));
        else await loader.write(piece.offset, piece.data, piece === run ? count : () => undefined);
      }
      if ((await loader.md5(regionOf(run))) === md5Hex(run.data)) return count(1);
      throw new Error(`The flash at ${hex(run.offset)} does not hold what was written`);
    } catch (error) {
      if (attempt === ATTEMPTS) throw error;
      rest = await findDiffering(session, run, () => undefined);
    }
  }
}

async function findDiffering(
  { loader }: Session,
  part: Part,
  onCompared: (size: number) => void,
): Promise<Part[]> {
  const wanted = ({ offset, size }: Region): Buffer =>
    part.data.subarray(offset - part.offset, offset - part.offset + size);
  const holds = async (region: Region): Promise<boolean> =>
    (await loader.md5(region)) === md5Hex(wanted(region));

  const findInBlock = async (block: Region, digest: string): Promise<Region[]> => {
    if (digest === md5Hex(wanted(block))) return [];
    const blank = digest === md5Hex(erasedPart(block).data);
    const differing: Region[] = [];
    for (const [index, sector] of split(block, SECTOR_SIZE).entries()) {
      if (blank ? isErased(wanted(sector)) : await holds(sector)) continue;
      differing.push(sector);
      const hopeless = differing.length === HOPELESS_SECTORS && index < HOPELESS_SECTORS;
      if (block.size === ERASE_BLOCK_SIZE && (hopeless || differing.length === SECTORS_WORTH_A_BLOCK))
        return [block];
    }
    return differing;
  };

  const runs: (Region & { erased: boolean })[] = [];
  for (const block of split(regionOf(part), ERASE_BLOCK_SIZE)) {
    const digest = await loader.md5(block);
    const startsBlank =
      block.offset === part.offset &&
      block.size === ERASE_BLOCK_SIZE &&
      digest === md5Hex(erasedPart(block).data);
    // An app slot that begins erased is a first flash, where comparing the rest would only cost time.
    if (startsBlank && part.data.length <= MAX_RUN_SIZE && !isErased(wanted(block))) {
      onCompared(part.data.length);
      return [part];
    }
    for (const region of await findInBlock(block, digest)) {
      const [last, erased] = [runs.at(-1), isErased(wanted(region))];
      const follows = last && last.offset + last.size === region.offset && last.size < MAX_RUN_SIZE;
      if (follows && last.erased === erased) last.size += region.size;
      else runs.push({ ...region, erased });
    }
    onCompared(block.size);
  }
  return runs.map((run) => ({ offset: run.offset, data: wanted(run) }));
}

function toWholeSectors({ offset, data }: Part): Part {
  const padding = Buffer.alloc(-data.length & (SECTOR_SIZE - 1), ERASED_BYTE);
  return { offset, data: padding.length > 0 ? Buffer.concat([data, padding]) : data };
}

function regionOf({ offset, data }: Part): Region {
  return { offset, size: data.length };
}

function sizeOf(parts: Part[]): number {
  return parts.reduce((sum, { data }) => sum + data.length, 0);
}
