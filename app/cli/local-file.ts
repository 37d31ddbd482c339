import { createReadStream } from 'node:fs';
import { buffer } from 'node:stream/consumers';
import { getSystemErrorMap } from 'node:util';
import { FleetError } from '../api/errors.ts';
import { MAX_UPLOAD_BYTES } from '../api/limits.ts';

/** Reads no further than the limit, so a pipe or a device without an end is refused too. */
export async function readLocalFile(path: string): Promise<Buffer> {
  const bytes = await buffer(createReadStream(path, { end: MAX_UPLOAD_BYTES, highWaterMark: 1 << 20 })).catch(
    (error: unknown) => {
      throw explainFailure(error, 'read', path);
    },
  );
  if (bytes.length <= MAX_UPLOAD_BYTES) return bytes;
  throw new FleetError(
    'invalid',
    `${path} is larger than ${MAX_UPLOAD_BYTES / 1024 ** 2} MB, the most that is read.`,
  );
}

/** The file as the engine takes it. */
export async function readUpload(path: string): Promise<string> {
  return (await readLocalFile(path)).toString('base64');
}

/** A failed export or a slip in the shell leaves an empty file, which would blank that text on every board. */
export async function readFilledText(path: string, remedy = ''): Promise<string> {
  // The web's decoder, which heeds a BOM such as that of the UTF-16 which PowerShell's `>` writes.
  const { legacyHookDecode } = await import('@exodus/bytes/encoding-lite.js');
  const text = legacyHookDecode(await readLocalFile(path));
  if (/[\0\ufffd]/.test(text))
    throw new FleetError('invalid', `${path} is not UTF-8 text. Save it as UTF-8.`);
  if (text.trim() === '') throw new FleetError('invalid', `${path} is empty. ${remedy}`.trimEnd());
  return text;
}

/** Puts a failure of the file system, or of a path or value that the user gave, into plain words. */
export function explainFailure(cause: unknown, action: 'read' | 'write' | 'use', given?: string): FleetError {
  const { errno, code, message, path = given } = cause as NodeJS.ErrnoException;
  if (cause instanceof RangeError) return new FleetError('usage', message, { cause });
  const reason = code === 'EISDIR' ? 'it is a folder' : getSystemErrorMap().get(errno ?? 0)?.[1];
  const text = reason && path ? `Cannot ${action} ${path}: ${reason}.` : message;
  return new FleetError(code === 'ENOENT' ? 'not-found' : 'invalid', text, { cause });
}
