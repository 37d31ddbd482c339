import { formatCronText, parseCronText, type CronDocument } from '../../protocol/cron-text.ts';
import { BoardError } from '../../protocol/errors.ts';
import { utf8Length } from '../../protocol/utf8-length.ts';
import type { Board } from '../board/board.ts';
import { messageOf } from '../board/text.ts';
import { CRON_PATH as PATH, findFault, type Job, MAX_CRON_BYTES } from '../../protocol/job.ts';

/** cron.json. Entries and fields that it cannot use are written back as they were; a damaged file is never written. */
export class CronFile {
  readonly #board: Board;
  #document: CronDocument = { jobs: [] };
  #jobs: Job[] = [];
  #damage: string | null = null;
  #writing = false;

  /** `onChange` hears of each change, whoever made it. */
  constructor(board: Board, onChange: () => void) {
    this.#board = board;
    this.#load();
    board.events.on('file-changed', ({ path }) => {
      if (path !== PATH) return;
      if (!this.#writing) this.#load();
      onChange();
    });
  }

  /** None while the file is damaged. */
  get jobs(): readonly Job[] {
    return this.#jobs;
  }

  requireSound(): void {
    this.#board.files.requireMounted();
    if (this.#damage) throw new BoardError('unavailable', this.#damage);
  }

  add(job: Job): void {
    this.#write([...this.#document.jobs, job]);
  }

  remove(job: Job): void {
    this.#write(this.#replaced(job, null));
  }

  /** Replaces a job that has run, or with null removes it. If the flash refuses, RAM still knows that it ran. */
  recordRun(job: Job, next: Job | null): void {
    const entries = this.#replaced(job, next);
    try {
      this.#write(entries);
    } catch (error) {
      this.#take({ ...this.#document, jobs: entries });
      this.#report(`${PATH} could not be saved, so a job may run again after a restart. ${messageOf(error)}`);
    }
  }

  #replaced(job: Job, next: Job | null): unknown[] {
    return this.#document.jobs.flatMap((entry) => (entry !== job ? [entry] : next ? [next] : []));
  }

  #write(jobs: unknown[]): void {
    this.requireSound();
    const document = { ...this.#document, jobs };
    const text = formatCronText(document);
    if (utf8Length(text) > MAX_CRON_BYTES) {
      throw new BoardError(
        'storage-full',
        `${PATH} would pass ${MAX_CRON_BYTES / 1024} KB. Remove a job first.`,
      );
    }
    this.#writing = true;
    try {
      this.#board.files.write(PATH, text);
    } finally {
      this.#writing = false;
    }
    this.#take(document);
  }

  #load(): void {
    try {
      const faults = this.#take(this.#read());
      this.#damage = null;
      if (faults.length > 0) this.#report(`${PATH} has jobs that cannot run. ${faults.join(' ')}`);
    } catch (error) {
      this.#take({ jobs: [] });
      this.#damage = `${PATH} cannot be read: ${messageOf(error)}. No job runs until it is mended or deleted.`;
      this.#report(this.#damage);
    }
  }

  #read(): CronDocument {
    const { files } = this.#board;
    if ((files.size(PATH) ?? 0) > MAX_CRON_BYTES) throw new Error(`it is over ${MAX_CRON_BYTES / 1024} KB`);
    return parseCronText(files.readText(PATH) ?? '');
  }

  /** Gives what is wrong with each entry that is not a job. */
  #take(document: CronDocument): string[] {
    const jobs = new Map<string, Job>();
    const faults = document.jobs.flatMap((entry, index) => {
      const job = entry as Job;
      const fault = findFault(entry) ?? (jobs.has(job.id) ? 'an earlier job has its "id"' : null);
      if (!fault) jobs.set(job.id, job);
      return fault ? [`Job ${index + 1}: ${fault}.`] : [];
    });
    this.#document = document;
    this.#jobs = [...jobs.values()];
    return faults;
  }

  #report(text: string): void {
    this.#board.log.error('cron', text.split(/[:.] /, 1).join());
    this.#board.inbox.notice(text);
  }
}
