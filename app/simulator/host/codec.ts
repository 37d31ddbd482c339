import { hash } from 'node:crypto';
import { inflateRawSync } from 'node:zlib';
import type { Host } from '../../../firmware/core/host.ts';
import { asBuffer } from '../../formats/bytes.ts';
import { HostFailure } from './host-error.ts';

const encoder = new TextEncoder();
const decoder = new TextDecoder('utf-8', { ignoreBOM: true });

export const utf8: Host['utf8'] = {
  encode: (text) => encoder.encode(text),
  decode: (bytes) => decoder.decode(bytes),
};

export const codec: Host['codec'] = {
  toBase64: (bytes) => asBuffer(bytes).toString('base64'),
  fromBase64(text) {
    // Node skips what is not Base64, where a board refuses it.
    if (text.length % 4 !== 0 || !/^[A-Za-z0-9+/]*={0,2}$/.test(text)) {
      throw new HostFailure('invalid', 'The text is not Base64.');
    }
    return new Uint8Array(Buffer.from(text, 'base64'));
  },
  inflate(bytes, length) {
    let output: Buffer | null;
    try {
      output = inflateRawSync(bytes, { maxOutputLength: Math.max(1, length) });
    } catch {
      output = null;
    }
    if (output?.length !== length) {
      throw new HostFailure('invalid', `The data does not inflate to ${length} bytes.`);
    }
    return new Uint8Array(output);
  },
  sha256: (bytes) => hash('sha256', bytes),
};
