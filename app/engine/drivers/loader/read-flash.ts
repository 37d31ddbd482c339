import type { ESPLoader } from 'esptool-js';
import { md5, SECTOR_SIZE } from '../../../formats/bytes.ts';
import { FRAME_HEADER_SIZE, LOADER_OP, loaderPacket, words } from '../../../formats/loader-frames.ts';
import type { PortTransport } from './transport.ts';

const CHUNK_SIZE = 256 * 1024;
const PACKETS_IN_FLIGHT = 1024;
const TIMEOUT_MS = 3000;
const MAX_FAILURES_IN_A_ROW = 3;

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
  onRead: (bytes: number) => void,
): Promise<void> {
  const chunks = regions.flatMap((region) => split(region, CHUNK_SIZE));
  // A read ends with an acknowledgement and a digest. Asking for the next one along with that acknowledgement
  // halves the round trips, which are most of the time that thousands of small reads take.
  let askAhead = true;
  let asked = false;
  let failures = 0;
  for (let index = 0, chunk = chunks[0]; chunk; chunk = chunks[index]) {
    const next = askAhead ? chunks[index + 1] : undefined;
    try {
      if (!asked) await transport.write(request(chunk));
      const data = await receive(transport, chunk.size);
      await transport.write(words(chunk.size), ...(next ? [request(next)] : []));
      if (!md5(data).equals(await transport.read(TIMEOUT_MS)))
        throw new Error('A read did not match its MD5');
      flash.set(data, chunk.offset);
      onRead(chunk.size);
      [asked, failures] = [next !== undefined, 0];
      index++;
    } catch (error) {
      // The stub may be waiting for the end of either read. Its answer to a command shows that all has drained.
      await transport.write(words(CHUNK_SIZE));
      await esp.readReg(esp.CHIP_DETECT_MAGIC_REG_ADDR);
      if (++failures > MAX_FAILURES_IN_A_ROW) throw error;
      askAhead = asked = false;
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

function request({ offset, size }: Region): Buffer {
  return loaderPacket('request', LOADER_OP.read, 0, words(offset, size, SECTOR_SIZE, PACKETS_IN_FLIGHT));
}

/** Acknowledges all packets but the last. */
async function receive(transport: PortTransport, size: number): Promise<Buffer> {
  const reply = await transport.read(TIMEOUT_MS);
  if (reply[1] !== LOADER_OP.read || reply[FRAME_HEADER_SIZE] !== 0) throw new Error('A read was refused');
  const packets: Buffer[] = [];
  for (let received = 0; received < size;) {
    if (received > 0) await transport.write(words(received));
    const packet = await transport.read(TIMEOUT_MS);
    if (packet.length !== Math.min(SECTOR_SIZE, size - received)) throw new Error('A read came up short');
    packets.push(packet);
    received += packet.length;
  }
  return Buffer.concat(packets);
}
