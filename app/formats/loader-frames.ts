/** The frames of Espressif's serial loader, which are SLIP (RFC 1055). */

export const LOADER_OP = {
  flashBegin: 0x02,
  flashData: 0x03,
  flashEnd: 0x04,
  memBegin: 0x05,
  memEnd: 0x06,
  memData: 0x07,
  sync: 0x08,
  writeReg: 0x09,
  readReg: 0x0a,
  setFlashParams: 0x0b,
  attachFlash: 0x0d,
  romRead: 0x0e,
  changeBaud: 0x0f,
  deflateBegin: 0x10,
  deflateData: 0x11,
  deflateEnd: 0x12,
  md5: 0x13,
  securityInfo: 0x14,
  eraseAll: 0xd0,
  eraseRegion: 0xd1,
  read: 0xd2,
} as const;

export const FRAME_HEADER_SIZE = 8;
/** The unit that flash erases five times as fast as its sixteen sectors one by one. */
export const ERASE_BLOCK_SIZE = 0x10000;

const END = '\xc0';
const MAX_FRAME_BYTES = 0x20000;

export function words(...values: number[]): Buffer {
  const bytes = Buffer.alloc(values.length * 4);
  values.forEach((value, index) => bytes.writeUInt32LE(value >>> 0, index * 4));
  return bytes;
}

/** `word` is a request's checksum, or a reply's value. */
export function loaderPacket(kind: 'request' | 'reply', op: number, word: number, data: Uint8Array): Buffer {
  return Buffer.concat([words((kind === 'reply' ? 1 : 0) | (op << 8) | (data.length << 16), word), data]);
}

export function encodeFrame(packet: Uint8Array): Buffer {
  const text = Buffer.from(packet).toString('latin1');
  return Buffer.from(END + text.replaceAll('\xdb', '\xdb\xdd').replaceAll(END, '\xdb\xdc') + END, 'latin1');
}

/** Takes a stream in any pieces. Stray bytes between frames come out as frames, which no reader will accept. */
export function frameDecoder(): (bytes: Buffer) => Buffer[] {
  let open = '';
  return (bytes) => {
    const pieces = (open + bytes.toString('latin1')).split(END);
    open = (pieces.pop() ?? '').slice(-MAX_FRAME_BYTES);
    return pieces
      .filter((piece) => piece !== '')
      .map((piece) =>
        Buffer.from(piece.replaceAll('\xdb\xdc', END).replaceAll('\xdb\xdd', '\xdb'), 'latin1'),
      );
  };
}
