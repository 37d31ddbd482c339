import type { Board } from '../board/board.ts';
import { wholeUtf8Length } from '../board/text.ts';

/** Up to `maxBytes` of a file in whole characters, and a last line that says where any rest begins. */
export function readExcerpt({ files, host }: Board, path: string, offset: number, maxBytes: number): string {
  const size = files.size(path) ?? 0;
  const bytes = files.read(path, offset, maxBytes);
  let start = 0;
  while (offset > 0 && start < 3 && ((bytes[start] ?? 0) & 0xc0) === 0x80) start++;
  if (offset + bytes.length >= size) return host.utf8.decode(bytes.subarray(start));
  const end = wholeUtf8Length(bytes);
  const text = host.utf8.decode(bytes.subarray(start, end));
  return `${text}\n[Cut: the file has ${size} bytes. For more, call read_file with offset ${offset + end}.]`;
}
