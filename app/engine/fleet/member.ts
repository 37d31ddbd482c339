import PQueue from 'p-queue';
import { ADVICE, fillIn } from '../../api/advice.ts';
import { FleetError } from '../../api/errors.ts';
import type { Board, Capability, UpdateProgress } from '../../api/records.ts';
import type { Link } from '../drivers/link.ts';
import { Conduct } from './conduct.ts';
import type { Presence } from './presence.ts';
import type { BoardRecord } from './queries.ts';

/** One board that the engine knows of, adopted or merely seen. */
export class Member {
  readonly record: BoardRecord;
  adopted: boolean;
  /** An imported board has none. */
  presence: Presence | undefined;
  update: UpdateProgress | null = null;
  /** Its own mDNS announcement has been heard. */
  announced = false;
  readonly conduct = new Conduct();
  readonly #jobs = new PQueue({ concurrency: 1 });

  constructor(record: BoardRecord, adopted: boolean) {
    this.record = record;
    this.adopted = adopted;
  }

  get id(): string {
    return this.record.id;
  }

  get tried(): boolean {
    return this.presence?.tried ?? true;
  }

  /** An archived board is listed only while it is on the network, as any stranger is. */
  get isListed(): boolean {
    return this.adopted || this.presence !== undefined;
  }

  get liveLink(): Link | undefined {
    return this.presence?.status === 'online' ? this.presence.link : undefined;
  }

  /** The live link, or an error that says why the board cannot do this now. */
  linkFor(capability: Capability): Link {
    const link = this.requireLink();
    if (link.capabilities.includes(capability)) return link;
    const { name, kind, problem } = this.describe();
    const remedy = kind === 'stock' ? stockRemedy(capability, link) : (problem?.message ?? '');
    throw new FleetError('unsupported', `${name} cannot do that now. ${remedy}`.trimEnd());
  }

  /** The live link, or an error that says why there is none. */
  requireLink(): Link {
    const link = this.liveLink;
    if (link) return link;
    const { name, status, problem } = this.describe();
    const because = problem ? ` ${problem.message}` : '';
    if (!this.isListed)
      throw new FleetError('unpaired', `${name} has left the fleet, and is only in the archive.`);
    if (this.record.kind === 'blank')
      throw new FleetError('unsupported', `${name} has no firmware. Flash it first.`);
    if (problem?.code === 'certificate-changed' || problem?.code === 'keychain') {
      throw new FleetError(problem.code, `${name} cannot be used.${because}`);
    }
    if (status === 'unpaired') {
      throw new FleetError('unpaired', `${name} is not paired with this computer.${because}`);
    }
    throw new FleetError(
      'offline',
      `${name} is ${this.presence ? 'offline' : 'a copy of a flash dump'}.${because}`,
    );
  }

  /** Long jobs on one board run one at a time, in order. */
  queue<Result>(job: () => Promise<Result>): Promise<Result> {
    return this.#jobs.add(job);
  }

  describe(): Board {
    const { id, name, tags, kind, virtual, version, imageSha256, address, lastSeen } = this.record;
    const link = this.liveLink;
    return {
      id,
      name,
      tags,
      status: this.presence?.status ?? 'offline',
      kind,
      adopted: this.adopted,
      virtual,
      version,
      imageSha256,
      address: this.adopted ? address : (this.presence?.addresses[0] ?? null),
      port: this.record.port?.path ?? null,
      onUsb: Boolean(link?.port),
      lastSeen: link ? null : lastSeen,
      bootedAt: link?.bootedAt ?? null,
      capabilities: link?.capabilities ?? [],
      problem: link ? this.#problemWhileOnline(link) : (this.presence?.problem ?? null),
      notices: link?.notices ?? [],
      inboxSize: link?.status.inboxSize ?? 0,
      update: this.update,
    };
  }

  #problemWhileOnline({ status }: Link): Board['problem'] {
    if (status.safeMode) {
      const crash = status.crash ? ` (${status.crash.summary})` : '';
      return { code: 'safe-mode', message: fillIn(ADVICE.board['safe-mode'], crash) };
    }
    if (status.storage !== 'ready') {
      const cause =
        status.storage === 'short-names' ? 'is in the layout of MimiClaw 0.1.0' : 'does not mount';
      return { code: 'storage', message: `Its file system ${cause}, and has been left untouched.` };
    }
    if (this.conduct.problem) return this.conduct.problem;
    if (status.onTrial && !this.update) {
      return { code: 'on-trial', message: ADVICE.board['on-trial'] };
    }
    return null;
  }
}

function stockRemedy(capability: Capability, { port }: Link): string {
  if (capability === 'chat')
    return 'Stock firmware chats over Wi-Fi only: get it onto your network, and adopt its address.';
  return port || ['update', 'inbox', 'chat-several', 'gpio-setup', 'setup'].includes(capability)
    ? 'Its stock firmware lacks that; managed firmware has it.'
    : 'Stock firmware does that over USB only: plug it in, and adopt its port.';
}
