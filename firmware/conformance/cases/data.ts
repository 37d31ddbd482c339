import type { Case } from '../rig.ts';
import { equal, fails, pattern, sameBytes } from '../check.ts';

/** The SHA-256 of "abc", from FIPS 180. */
export const ABC_SHA256 = 'ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad';

export const dataCases: Case[] = [
  {
    name: 'UTF-8 carries Chinese, emoji, NUL and a byte-order mark',
    run({ host: { utf8 } }) {
      const text = '\ufeffa\0é你😀';
      const bytes = Uint8Array.of(239, 187, 191, 97, 0, 195, 169, 228, 189, 160, 240, 159, 152, 128);
      equal(utf8.encode(text), bytes);
      equal(utf8.decode(bytes), text);
      equal([utf8.encode('').length, utf8.decode(new Uint8Array(0))], [0, '']);
    },
  },
  {
    name: 'a long text keeps every surrogate pair',
    run({ host: { utf8 } }) {
      const text = `a${'😀'.repeat(20_000)}`;
      const bytes = utf8.encode(text);
      equal([bytes.length, utf8.decode(bytes) === text], [80_001, true]);
    },
  },
  {
    name: 'bad UTF-8 and lone surrogates become U+FFFD',
    run({ host: { utf8 } }) {
      equal(utf8.encode('\ud83da'), Uint8Array.of(239, 191, 189, 97));
      equal(utf8.decode(Uint8Array.of(97, 255, 98)), 'a\ufffdb');
      // Decoders differ in how many marks they give for one bad sequence.
      for (const bad of [
        [228, 189],
        [237, 160, 189],
        [192, 128],
      ]) {
        equal(utf8.decode(Uint8Array.of(97, ...bad, 98)).replace(/\ufffd+/, '?'), 'a?b');
      }
    },
  },
  {
    name: 'a view of a larger buffer passes only its own bytes',
    run({ host: { utf8, codec } }) {
      const view = utf8.encode('xxabcxx').subarray(2, 5);
      equal([utf8.decode(view), codec.toBase64(view), codec.sha256(view)], ['abc', 'YWJj', ABC_SHA256]);
    },
  },
  {
    name: 'Base64 goes both ways, and refuses other text',
    run({ host: { codec } }) {
      equal(codec.toBase64(Uint8Array.of(251, 255)), '+/8=');
      for (const length of [0, 1, 2, 3, 5000]) {
        sameBytes(codec.fromBase64(codec.toBase64(pattern(length))), pattern(length));
      }
      fails('invalid', () => codec.fromBase64('not*base64!!'));
    },
  },
  {
    name: 'inflate gives exactly the stated length, or fails',
    run({ host: { codec, utf8 } }) {
      const packed = codec.fromBase64('S0xKTkRFAA==');
      equal(utf8.decode(codec.inflate(packed, 18)), 'abc'.repeat(6));
      fails('invalid', () => codec.inflate(packed, 17));
      fails('invalid', () => codec.inflate(packed, 19));
      fails('invalid', () => codec.inflate(packed.subarray(0, 3), 18));
      fails('invalid', () => codec.inflate(Uint8Array.of(255, 255, 255), 18));
    },
  },
];
