import { CRON_PATH, HEARTBEAT_PATH } from '../../../firmware/protocol/job.ts';
import { FleetError, toErrorData } from '../../api/errors.ts';
import type { Author, EditOutcome, FileListing, Plan } from '../../api/memory-records.ts';
import type { Setting } from '../../api/records.ts';
import type { Services } from '../feature.ts';
import type { Member } from '../fleet/member.ts';
import { pauseArrivals } from '../schedule/cron-document.ts';
import { describeSchedule } from '../schedule/describe.ts';
import { sha256Of } from '../sha256.ts';
import type { NewEdit } from './edit-queries.ts';
import { newPathProblem, requireRoom } from './edit-checks.ts';
import type { FileChange } from './queries.ts';
import type { Syncer } from './syncer.ts';

export interface PlanOptions {
  author: Author;
  dryRun: boolean | undefined;
  /** Jobs arrive paused, unless the user has been shown their cost. */
  keepJobsRunning?: boolean;
  /** A name that the board cannot take refuses the plan, where it would otherwise be left out. */
  whole?: boolean;
  /** The settings that the board will have by then, as they bear on the schedule's cost. */
  settings?: Setting[];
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
    const problem = newPathProblem(listing, edit);
    if (problem) throw new FleetError('invalid', problem);
    requireRoom(member, listing, [edit]);
    const [outcome] = await this.#send(member, [edit], author);
    if (!outcome) throw new FleetError('internal', 'The edit was not stored.');
    if (outcome.state !== 'refused') return outcome;
    const refused = (await store.edits.list(member.id)).find(({ path }) => path === change.path);
    if (refused) await store.edits.drop(member.id, refused);
    this.#services.clients.tell('files.changed', { boardId: member.id, paths: [change.path] });
    throw new FleetError(
      refused?.code ?? 'invalid',
      `${member.record.name} refused ${change.path}. ${outcome.problem ?? ''}`,
    );
  }

  /** Replaces or removes several files. Nothing is sent unless all of it fits. */
  async apply(member: Member, wanted: FileChange[], options: PlanOptions): Promise<Plan> {
    const boardId = member.id;
    const listing = await this.#services.store.files.list(boardId);
    const hashes = latestHashes(listing);
    const plan = emptyPlan(boardId);
    const edits: NewEdit[] = [];

    for (const { path, data: given } of wanted) {
      const problem = newPathProblem(listing, { path, data: given });
      if (problem && options.whole) throw new FleetError('invalid', `${path}: ${problem} Nothing was sent.`);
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
      plan.turnsPerDay = (
        await describeSchedule(this.#services, member, after, options.settings)
      ).turnsPerDay;
    }
    if (!options.dryRun && edits.length > 0) plan.outcomes = await this.#send(member, edits, options.author);
    return plan;
  }

  /** A board takes all of its changes or none, and fails alone. If every board fails, so does the call. */
  async applyToEach(
    boardIds: string[],
    changesFor: (boardId: string) => Promise<FileChange[]> | FileChange[],
    options: PlanOptions,
  ): Promise<Plan[]> {
    const failures: unknown[] = [];
    const applyTo = async (boardId: string): Promise<Plan> => {
      const member = await this.open(boardId);
      return this.apply(member, await changesFor(boardId), { ...options, whole: true });
    };
    const plans = await Promise.all(
      [...new Set(boardIds)].map((boardId) =>
        applyTo(boardId).catch((error: unknown) => {
          failures.push(error);
          return { ...emptyPlan(boardId), problem: toErrorData(error).message };
        }),
      ),
    );
    if (failures.length > 0 && failures.length === plans.length) throw failures[0];
    return plans;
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

function emptyPlan(boardId: string): Plan {
  return { boardId, problem: null, changes: [], skipped: [], pausedJobs: 0, turnsPerDay: null, outcomes: [] };
}

function baseToReplace(listing: FileListing, path: string): string | null {
  return latestHashes(listing).get(path) ?? null;
}
