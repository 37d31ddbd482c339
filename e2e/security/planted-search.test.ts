import { deflateSync, gzipSync } from 'node:zlib';
import { zipSync } from 'fflate';
import { expect, test } from 'vitest';
import { findPlanted } from '../support/planted.ts';

const SECRET = 'q7/Zk+"v9>?~Lm2Xw';
const text = (before = 'The key is ') => Buffer.from(`${before}${SECRET}, and more.`);
const among = (bytes: Uint8Array) => Buffer.concat([Buffer.alloc(77, 7), bytes, Buffer.alloc(77, 7)]);
const wide = () => Buffer.from(text().toString(), 'utf16le');

const HIDING_PLACES = {
  clear: text(),
  'lower case': text().toString().toLowerCase(),
  base64: text('').toString('base64'),
  'base64, one byte in': text('a').toString('base64'),
  'base64, two bytes in': text('ab').toString('base64'),
  base64url: text().toString('base64url'),
  hex: text().toString('hex').toUpperCase(),
  'UTF-16LE': wide(),
  'UTF-16BE': wide().swap16(),
  'base64 of UTF-16': wide().toString('base64'),
  JSON: JSON.stringify(text().toString()),
  "a Buffer's JSON": JSON.stringify(text()),
  URL: encodeURIComponent(text().toString()),
  gzip: among(gzipSync(text())),
  zlib: among(deflateSync(text())),
  zip: zipSync({ 'a.txt': Buffer.alloc(99), 'b.txt': text() }),
  'base64 of gzip': `"${gzipSync(text()).toString('base64')}"`,
  'gzip of base64 of gzip': gzipSync(gzipSync(text()).toString('base64')),
};

test('the search for planted secrets finds one however it is spelt or packed', () => {
  expect(findPlanted({ key: SECRET }, HIDING_PLACES)).toEqual(
    Object.keys(HIDING_PLACES).map((place) => `key in ${place}`),
  );
});

test('it does not find one that is not there', () => {
  expect(findPlanted({ key: SECRET.replace('9', '8') }, HIDING_PLACES)).toEqual([]);
});
