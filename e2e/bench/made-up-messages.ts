export const RARE = 'quokka';
const COMMON =
  'the you and that for with this have what when will there their them then water plants today'.split(' ');

let state = 7;
const random = (): number => (state = (state * 48_271) % 2_147_483_647) / 2_147_483_647;
/** Zipf's law, roughly: rank r has a chance of 1/r. */
const rank = (count: number): number => Math.floor(count ** random()) - 1;

/** A tenth are in Chinese, and one in 100,000 has the rare word. */
export function madeUpMessage(index: number): string {
  if (index % 10 === 3)
    return Array.from({ length: 30 }, () => String.fromCodePoint(0x4e00 + rank(3000))).join('');
  const words = Array.from({ length: 18 }, () => rank(50_000)).map(
    (each) => COMMON[each] ?? `term${each.toString(36)}`,
  );
  return words.join(' ') + (index % 100_000 === 5 ? ` ${RARE}` : '');
}
