import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { type ConsoleCodec, decodeConsoleFrame, encodeConsoleFrame } from './console-frames.ts';

const codec: ConsoleCodec = {
  encode: (text) => Buffer.from(text),
  decode: (bytes) => Buffer.from(bytes).toString(),
  toBase64: (bytes) => Buffer.from(bytes).toString('base64'),
  fromBase64: (text) => new Uint8Array(Buffer.from(text, 'base64')),
};
const anyFrame = fc.oneof(fc.string({ unit: 'grapheme' }), fc.uint8Array());

test('a frame is found after a prompt or a frame that broke off', async () => {
  await fc.assert(
    fc.property(anyFrame, fc.constantFrom('', 'mimi>  ', '@mimi:TeyJq'), (frame, before) => {
      expect(decodeConsoleFrame(before + encodeConsoleFrame(frame, codec), codec)).toEqual(frame);
    }),
    { seed: 1 },
  );
});

test('a line that lost any run of bytes is no frame', async () => {
  await fc.assert(
    fc.property(anyFrame, fc.nat(), fc.integer({ min: 1, max: 8 }), (frame, place, count) => {
      const line = encodeConsoleFrame(frame, codec).trimEnd();
      const at = place % line.length;
      expect(decodeConsoleFrame(line.slice(0, at) + line.slice(at + count), codec)).toBeNull();
    }),
    { seed: 1, numRuns: 500 },
  );
});

test('a frame quoted in a log line is no frame', () => {
  expect(decodeConsoleFrame(`I (120) wifi:   [1] SSID=${encodeConsoleFrame('{}', codec)}`, codec)).toBeNull();
});
