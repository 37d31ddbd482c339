const BOM = '\uFEFF';
const LINE_END = /(\r\n|\n|\r)/;

/** A file's exact text, BOM and line ends included, or null if it is not UTF-8 text. */
export function decodeText(bytes: Uint8Array): string | null {
  if (bytes.includes(0)) return null;
  try {
    return new TextDecoder('utf-8', { fatal: true, ignoreBOM: true }).decode(bytes);
  } catch {
    return null;
  }
}

/** As a text area holds it: no BOM, and only line feeds. */
export function toEditable(exact: string): string {
  return exact.replace(/^\uFEFF/, '').replace(/\r\n?/g, '\n');
}

/** Gives edited text the original's BOM, each kept line its own end, and each new line the usual one. */
export function fromEditable(edited: string, original: string): string {
  const bom = original.startsWith(BOM) ? BOM : '';
  const parts = original.slice(bom.length).split(LINE_END);
  const lines = parts.flatMap((end, index) => (index % 2 === 1 ? [{ text: parts[index - 1], end }] : []));
  const crlfCount = lines.filter(({ end }) => end === '\r\n').length;
  const usual = crlfCount * 2 > lines.length ? '\r\n' : '\n';
  // Reversed, so that lines with the same text take their ends in order from the cheap end of a list.
  const byText = Map.groupBy(lines.toReversed(), ({ text }) => text);

  const editedLines = edited.split('\n');
  const last = editedLines.pop() ?? '';
  return bom + editedLines.map((text) => text + (byText.get(text)?.pop()?.end ?? usual)).join('') + last;
}
