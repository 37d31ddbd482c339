import { createHash } from 'node:crypto';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { BlockImage } from './block-image.ts';
import { transfer } from './transfer.ts';

const SIZE = 8 * 65_536;

/** Sends the image to a board that has none of it, and answers the oldest write whenever no more come. */
async function send(bytes, failAt = Infinity) {
  const image = new BlockImage(bytes);
  for (let offset = 0; offset < SIZE; offset += 65_536) await image.deflated({ offset, length: 65_536 });
  const unanswered = [];
  const link = {
    fetch: async (_, { count }) => new Uint8Array(count * 8),
    call: () => unanswered[unanswered.push(Promise.withResolvers()) - 1].promise,
  };
  const seen = { most: 0, written: 0, error: undefined };
  const done = transfer(link, image, {
    signal: new AbortController().signal,
    inTurn: (write) => write(),
    onPlanned: () => undefined,
    onWritten: () => seen.written++,
  }).catch((error) => (seen.error = error));
  for (let count = 1; await nextTurn(true).then(() => unanswered.length > 0); count++) {
    seen.most = Math.max(seen.most, unanswered.length);
    unanswered.shift()[count === failAt ? 'reject' : 'resolve']('refused');
  }
  await done;
  return seen;
}

const noise = createHash('shake128', { outputLength: SIZE }).update('seed').digest();

test('two large writes travel together, or three small ones', async () => {
  expect(await send(noise)).toEqual({ most: 2, written: 8 });
  expect(await send(Buffer.alloc(SIZE))).toEqual({ most: 3, written: 8 });
});

test.for([1, 8])('a refusal of write %i ends the transfer with its error', async (failAt) => {
  expect(await send(noise, failAt)).toMatchObject({ error: 'refused', written: Math.max(1, failAt - 1) });
});
