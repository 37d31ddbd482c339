/** The size of a text in UTF-8, without encoding it. A lone surrogate counts as U+FFFD. */
export function utf8Length(text: string): number {
  let extra = 0;
  for (const run of text.match(/[\x80-\uffff]+/g) ?? []) {
    for (const character of run) extra += character < '\u0800' ? 1 : 2;
  }
  return text.length + extra;
}
