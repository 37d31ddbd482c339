import { LOOKUP_SIZE, PAGES_PER_BLOCK } from '../../formats/spiffs-pages.ts';
import { md5Hex } from './write-parts.ts';

const IDS_SIZE = (PAGES_PER_BLOCK - 1) * 2;
/** How many lookups in a row it takes, at most, to change the verdict of `areRecurring`. */
const MAX_SCORE = 16;

/**
 * The block lookups of one file system, by MD5. An aged one is mostly deleted pages, with those of its large files
 * strewn among them, so the same few lookups recur. Asking for an MD5 takes one round trip, and a read takes two.
 */
export class KnownLookups {
  readonly #byDigest = new Map<string, Buffer>();
  #score = 0;

  /** Whether most of the latest were known. If not, asking first would cost more than it saves. */
  get areRecurring(): boolean {
    return this.#score > 0;
  }

  find(digest: string): Buffer | undefined {
    return this.#byDigest.get(digest);
  }

  /** Also learns the same ids as they would stand further on in a block. */
  note(lookup: Buffer): void {
    const known = this.#byDigest.has(md5Hex(lookup));
    this.#score = Math.max(-MAX_SCORE, Math.min(MAX_SCORE, this.#score + (known ? 1 : -1)));
    if (known) return;
    for (let cut = 0; cut < IDS_SIZE; cut += 2) {
      const turned = Buffer.concat([
        lookup.subarray(cut, IDS_SIZE),
        lookup.subarray(0, cut),
        lookup.subarray(IDS_SIZE, LOOKUP_SIZE),
      ]);
      this.#byDigest.set(md5Hex(turned), turned);
    }
  }
}
