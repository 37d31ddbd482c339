import { MAX_CRON_BYTES } from './job.ts';
import { utf8Length } from './utf8-length.ts';

/** Entries and fields that a reader does not know are kept as they are. */
export interface CronDocument {
  jobs: unknown[];
}

/** An empty file is an empty schedule. Throws if it is damaged. */
export function parseCronText(text: string): CronDocument {
  // Trimming also drops the byte-order mark of a Windows editor.
  const json = text.trim();
  const document = (json ? JSON.parse(json) : { jobs: [] }) as Partial<CronDocument> | null;
  if (!Array.isArray(document?.jobs)) throw new Error('it has no "jobs" list');
  return document as CronDocument;
}

/** Indented, unless that would make it too large. */
export function formatCronText(document: CronDocument): string {
  const indented = JSON.stringify(document, null, '\t');
  return utf8Length(indented) > MAX_CRON_BYTES ? JSON.stringify(document) : indented;
}
