import type { ESPLoader } from 'esptool-js';
import { md5, SECTOR_SIZE } from '../../../formats/bytes.ts';
import { FRAME_HEADER_SIZE, LOADER_OP, loaderPacket, words } from '../../../formats/loader-frames.ts';
import type { PortTransport } from './transport.ts';

const CHUNK_SIZE = 256 * 1024;
/** Espressif's stubs wait for each packet's acknowledgement, whatever is asked for. */
const PACKETS_IN_FLIGHT = 1;
const TIMEOUT_MS = 3000;
const ATTEMPTS = 4;

export interface Region {
  offset: number;
  size: number;
}

/** Copies regions of the board's flash to the same offsets of `flash`, each checked against the stub's MD5. */
export async function readRegions(
  esp: ESPLoader,
  transport: PortTransport,
  regions: Region[],
  flash: Buffer,
): Promise<void> {
  for (const chunk of regions.flatMap((region) => split(region, CHUNK_SIZE))) {
    for (let attempt = 1; ; attempt++) {
      try {
        flash.set(await readChunk(transport, chunk), chunk.offset);
        break;
      } catch (error) {
        await abandonRead(esp, transport);
        if (attempt === ATTEMPTS) throw error;
      }
    }
  }
}

/** Cuts at multiples of `unit`. */
export function split({ offset, size }: Region, unit: number): Region[] {
  const pieces: Region[] = [];
  for (let at = offset, end; at < offset + size; at = end) {
    end = Math.min(offset + size, at - (at % unit) + unit);
    pieces.push({ offset: at, size: end - at });
  }
  return pieces;
}

/** Each frame waits for the answer to the one before: the stub drops what arrives until it has taken that one up. */
async function readChunk(transport: PortTransport, { offset, size }: Region): Promise<Buffer> {
  const request = words(offset, size, SECTOR_SIZE, PACKETS_IN_FLIGHT);
  await transport.write(loaderPacket('request', LOADER_OP.read, 0, request));
  const reply = await transport.read(TIMEOUT_MS);
  if (reply[1] !== LOADER_OP.read || reply[FRAME_HEADER_SIZE] !== 0) throw new Error('A read was refused');
  // Having replied, the stub sends its first packet before any answer can reach it. So the acknowledgement of a
  // lone packet may travel while that does, which saves much of the time that thousands of small reads take.
  const lone = size <= SECTOR_SIZE;
  if (lone) await transport.write(words(size));
  const data = Buffer.alloc(size);
  for (let received = 0; received < size;) {
    const packet = await transport.read(TIMEOUT_MS);
    if (packet.length !== Math.min(SECTOR_SIZE, size - received)) throw new Error('A read came up short');
    received += packet.copy(data, received);
    if (!lone) await transport.write(words(received));
  }
  if (!md5(data).equals(await transport.read(TIMEOUT_MS))) throw new Error('A read did not match its MD5');
  return data;
}

/** A command ends a read, and is answered by that read's digest alone. The answer to another shows that all has drained. */
async function abandonRead(esp: ESPLoader, transport: PortTransport): Promise<void> {
  transport.flushInput();
  await transport.write(loaderPacket('request', LOADER_OP.securityInfo, 0, words()));
  await transport.read(TIMEOUT_MS);
  await esp.readReg(esp.CHIP_DETECT_MAGIC_REG_ADDR);
}
