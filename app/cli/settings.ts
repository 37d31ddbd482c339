import { FleetError } from '../api/errors.ts';
import type { Board } from '../api/records.ts';
import type { BoardChange } from '../api/setup-records.ts';
import { namesOf } from './boards.ts';
import { readFilledText } from './local-file.ts';
import { indent, MISSING, oneLine } from './text.ts';

export const ASSIGNMENTS_HELP =
  'KEY= restores the default; KEY=@FILE reads a file; @@ stands for a leading @';
export const QUEUED =
  'It cannot be reached. The change is queued, and will be sent when the app next reaches it.';

export function describeChanges(boards: Board[], changes: BoardChange[]): string[] {
  const nameOf = namesOf(boards);
  return changes.flatMap(({ boardId, settings, files, state, error }) => [
    oneLine(`${nameOf(boardId)}: ${state}${error ? `. ${error.message}` : ''}`),
    ...[
      ...settings.map(
        ({ key, from, to }) => `${key}: ${from === null ? '?' : from || MISSING} -> ${to || MISSING}`,
      ),
      ...files,
    ].map((line) => indent(oneLine(line))),
  ]);
}

export async function readAssignments(assignments: string[]): Promise<Map<string, string>> {
  const values = new Map<string, string>();
  for (const [index, assignment] of assignments.entries()) {
    const [, key, value] = /^([^=]+)=(.*)$/s.exec(assignment) ?? [];
    // Not quoted in the message, as it may be a secret that a space has parted from its key.
    if (key === undefined || value === undefined) {
      throw new FleetError('usage', `Setting ${index + 1} is not written as KEY=VALUE.`);
    }
    if (values.has(key)) throw new FleetError('usage', `${key} is given twice.`);
    values.set(key, /^@[^@]/.test(value) ? await readValue(key, value.slice(1)) : value.replace(/^@@/, '@'));
  }
  return values;
}

async function readValue(key: string, path: string): Promise<string> {
  return (await readFilledText(path, `To clear the setting, give ${key}= alone.`)).replace(/\r?\n$/, '');
}
