import { CRON_PATH, HEARTBEAT_PATH } from '../../../firmware/protocol/job.ts';
import { pathProblem, spaceFor } from '../../../firmware/protocol/paths.ts';
import { FleetError } from '../../api/errors.ts';
import type { Author, EditOutcome, FileListing, Plan } from '../../api/memory-records.ts';
import type { Services } from '../feature.ts';
import type { Member } from '../fleet/member.ts';
import { pauseArrivals } from '../schedule/cron-document.ts';
import { describeSchedule } from '../schedule/describe.ts';
import { sha256Of } from '../sha256.ts';
import type { NewEdit } from './edit-queries.ts';
import type { FileChange } from './queries.ts';
import type { Syncer } from './syncer.ts';

/** The file system of a board that has not yet said how much room it has. */
const USUAL_SPACE = { totalBytes: 11_378_081, usedBytes: 0 };

export interface PlanOptions {
  author: Author;
  dryRun: boolean | undefined;
  /** Jobs arrive paused, unless the user has been shown their cost. */
  keepJobsRunning?: boolean;
}

/** Changes boards' files: checks, queues, and sends at once if it can. */
export class Editor {
  readonly #services: Services;
  readonly #syncer: Syncer;

  constructor(services: Services, syncer: Syncer) {
    this.#services = services;
    this.#syncer = syncer;
  }

  /** A board whose files can be changed, with what it holds now in the history if it is in reach. */
  async open(boardId: string): Promise<Member> {
    const member = this.#services.fleet.get(boardId);
    const { name } = member.record;
    if (!member.adopted) throw new FleetError('unpaired', `${name} is not paired with this computer.`);
    if (!member.presence) {
      throw new FleetError(
        'unsupported',
        `${name} is only a stored copy. Copy its files to a board to change them.`,
      );
    }
    await this.#syncer.tryNow(member);
    return member;
  }

  /** The file as it will be once any edit has arrived. */
  async latest(boardId: string, path: string): Promise<Uint8Array | null> {
    const { files } = this.#services.store;
    const sha256 = latestHashes(await files.list(boardId)).get(path);
    return (sha256 ? await files.content(boardId, sha256) : null) ?? null;
  }

  /** Throws if the board refuses it. Without a base, the latest version is replaced. */
  async change(
    member: Member,
    change: FileChange,
    author: Author,
    base?: string | null,
  ): Promise<EditOutcome> {
    const { store } = this.#services;
    const listing = await store.files.list(member.id);
    const baseSha256 = base === undefined ? baseToReplace(listing, change.path) : base;
    const edit = { ...change, baseSha256 };
    const problem = nameProblem(listing, edit);
    if (problem) throw new FleetError('invalid', problem);
    requireRoom(member, listing, [edit]);
    const [outcome] = await this.#send(member, [edit], author);
    if (!outcome) throw new FleetError('internal', 'The edit was not stored.');
    if (outcome.state !== 'refused') return outcome;
    const refused = (await store.edits.list(member.id)).find(({ path }) => path === change.path);
    if (refused) await store.edits.drop(member.id, refused);
    this.#services.clients.tell('files.changed', { boardId: member.id, paths: [change.path] });
    throw new FleetError(
      'unsupported',
      `${member.record.name} refused ${change.path}. ${outcome.problem ?? ''}`,
    );
  }

  /** Replaces or removes several files. Nothing is sent unless all of it fits. */
  async apply(member: Member, wanted: FileChange[], options: PlanOptions): Promise<Plan> {
    const boardId = member.id;
    const listing = await this.#services.store.files.list(boardId);
    const hashes = latestHashes(listing);
    const plan: Plan = { boardId, changes: [], skipped: [], pausedJobs: 0, turnsPerDay: null, outcomes: [] };
    const edits: NewEdit[] = [];

    for (const { path, data: given } of wanted) {
      const problem = nameProblem(listing, { path, data: given });
      if (problem) {
        plan.skipped.push({ path, reason: problem });
        continue;
      }
      let data = given;
      if (data && path === CRON_PATH && !options.keepJobsRunning && sha256Of(data) !== hashes.get(path)) {
        ({ data, paused: plan.pausedJobs } = pauseArrivals(data, await this.latest(boardId, path)));
      }
      const present = hashes.get(path) ?? null;
      if ((data && sha256Of(data)) === present) continue;
      edits.push({ path, data, baseSha256: baseToReplace(listing, path) });
      plan.changes.push({ path, action: data ? (present ? 'replace' : 'add') : 'remove' });
    }

    requireRoom(member, listing, edits);
    if (edits.some(({ path }) => path === CRON_PATH || path === HEARTBEAT_PATH)) {
      const after = async (path: string): Promise<Uint8Array | null> => {
        const edit = edits.find((each) => each.path === path);
        return edit ? edit.data : this.latest(boardId, path);
      };
      plan.turnsPerDay = (await describeSchedule(this.#services, member, after)).turnsPerDay;
    }
    if (!options.dryRun && edits.length > 0) plan.outcomes = await this.#send(member, edits, options.author);
    return plan;
  }

  /** Plans for every board before it changes any. */
  async applyToEach(
    boardIds: string[],
    changesFor: (boardId: string) => Promise<FileChange[]> | FileChange[],
    options: PlanOptions,
  ): Promise<Plan[]> {
    const members = await Promise.all([...new Set(boardIds)].map((id) => this.open(id)));
    const run = (dryRun: boolean): Promise<Plan[]> =>
      Promise.all(
        members.map(async (member) =>
          this.apply(member, await changesFor(member.id), { ...options, dryRun }),
        ),
      );
    const plans = await run(true);
    const [skipped] = plans.flatMap((plan) => plan.skipped);
    if (skipped) throw new FleetError('invalid', `${skipped.path}: ${skipped.reason} Nothing was sent.`);
    return options.dryRun ? plans : run(false);
  }

  async #send(member: Member, edits: NewEdit[], author: Author): Promise<EditOutcome[]> {
    const { store, clients } = this.#services;
    const paths = edits.map(({ path }) => path);
    const versions = await store.edits.queue(member.id, edits, author);
    await this.#syncer.tryNow(member);
    clients.tell('files.changed', { boardId: member.id, paths });
    return store.edits.outcomes(
      member.id,
      paths.map((path, index) => ({ path, version: versions[index] ?? 0 })),
    );
  }
}

/** The agent and stock's docs write paths from `/spiffs`. */
export function relativeToMount(path: string): string {
  return path.replace(/^(\/spiffs\/|\.?\/)/, '');
}

/** Each file's hash once the edits have arrived. Those in conflict will not, by themselves. */
export function latestHashes({ files, edits }: FileListing): Map<string, string | null> {
  const arriving = edits.filter(({ state }) => state !== 'conflict');
  return new Map([...files, ...arriving].map(({ path, sha256 }) => [path, sha256]));
}

function baseToReplace(listing: FileListing, path: string): string | null {
  return latestHashes(listing).get(path) ?? null;
}

/** Stock checked no names, and the files that it left stay writable. */
function nameProblem({ files }: FileListing, { path, data }: FileChange): string | null {
  return !data || files.some((file) => file.path === path) ? null : pathProblem(path);
}

/** Removals go first. A file that is replaced needs room for both versions for a moment. */
function requireRoom({ record }: Member, { files, usage }: FileListing, edits: FileChange[]): void {
  const { totalBytes, usedBytes } = usage ?? USUAL_SPACE;
  const sizes = new Map(files.map(({ path, size }) => [path, size]));
  let free = totalBytes - usedBytes;
  for (const { path, data } of edits) if (!data) free += sizes.get(path) ?? 0;
  for (const { path, data } of edits) {
    if (!data) continue;
    const needed = spaceFor(data.length);
    if (needed > free) {
      throw new FleetError(
        'storage-full',
        `${path} needs ${Math.ceil(needed / 1024)} KB, and ${record.name} would have ${Math.max(0, Math.floor(free / 1024))} KB free. Nothing was sent.`,
      );
    }
    free -= needed - spaceFor(sizes.get(path) ?? 0);
  }
}
