import { findBundleHash } from '../../../firmware/protocol/bundle-hash.ts';
import type { CrashReport, Status } from '../../../firmware/protocol/records.ts';
import { FleetError } from '../../api/errors.ts';
import type { CrashReason } from '../../api/telemetry-records.ts';
import { inBackground } from '../background.ts';
import type { Link } from '../drivers/link.ts';
import type { Feature, Services } from '../feature.ts';
import type { Member } from '../fleet/member.ts';
import { masked } from '../telemetry/masking.ts';
import { Library } from '../updates/library.ts';
import { LAST_LINES, lastLinesOf } from './last-lines.ts';
import type { Boot, StoredCrash } from './queries.ts';
import { crashSignature } from './signature.ts';
import { SourceMaps } from './source-maps.ts';

const MAX_SUMMARY_LENGTH = 1000;
const MAX_STACK_LENGTH = 16_000;
const REBOOT_MS = 30_000;

type Cause = CrashReport & { reason: CrashReason };
interface Watched {
  link: Link;
  /** What it printed as it crashed. */
  panic: string[];
}
type Build = Pick<StoredCrash, 'version' | 'bundleHash'>;

/** Records each boot, and the crash that led to it. `flushLogs` stores the lines that are on their way. */
export function startCrashes(
  services: Services,
  flushLogs: () => Promise<void>,
): Feature<'crashes.groups' | 'crashes.list' | 'crashes.get' | 'crashes.addMap'> {
  const { store, fleet, clients, dataFolder } = services;
  const maps = new SourceMaps(dataFolder);
  const library = new Library(services);
  const bundlesSeen = new Set<string>();
  const watched = new WeakMap<Member, Watched>();
  const recording = new Set<Promise<void>>();

  /** After a rollback, what crashed is not what runs. */
  async function crashedBuild({ rollback }: Status, boot: Boot, last: Boot | undefined): Promise<Build> {
    if (rollback?.cause !== 'crash') return boot;
    if (last?.imageSha256 === rollback.sha256) return last;
    // A board goes on reporting its last rollback, so one that is known already is news only during an update.
    if (last?.rolledBackSha256 === rollback.sha256 && !fleet.find(boot.boardId)?.update) return boot;
    const image = await library.load(rollback.sha256).catch(() => undefined);
    const bundleHash = image && findBundleHash(image.bytes.toString('latin1'));
    return { version: image?.version ?? null, bundleHash: bundleHash ?? null };
  }

  async function record(boardId: string, { status, bootedAt }: Link, cause: Cause | null): Promise<void> {
    const { bootId, version, imageSha256, bundleHash = null, rollback } = status;
    // Asked for at once, which is before any line of this link is stored.
    const [, arrived = [], last] = await Promise.all([
      cause && flushLogs(),
      cause ? store.logs.find({ boardIds: [boardId], limit: LAST_LINES }) : undefined,
      store.crashes.lastBoot(boardId),
    ]);
    if (last?.bootId === bootId) return;
    const at = Math.round(bootedAt ?? Date.now() - status.uptimeMs);
    const reason = cause?.reason ?? status.resetReason;
    const rolledBackSha256 = rollback?.sha256 ?? null;
    const boot: Boot = { boardId, bootId, at, reason, version, imageSha256, bundleHash, rolledBackSha256 };
    if (cause) {
      const build = await crashedBuild(status, boot, last);
      const summary = masked(cause.summary.slice(0, MAX_SUMMARY_LENGTH));
      const stack = masked(cause.stack.slice(0, MAX_STACK_LENGTH));
      const signature = crashSignature(
        cause.reason,
        summary,
        (await maps.trace(stack, build.bundleHash)).frames,
      );
      await store.crashes.addBoot(boot, {
        ...build,
        boardId,
        at,
        reason: cause.reason,
        summary,
        stack,
        signature,
        lastLines: lastLinesOf(arrived, cause, boot),
      });
      clients.tell('crashes.changed', null);
    } else await store.crashes.addBoot(boot, null);
    if (bundleHash && !bundlesSeen.has(bundleHash)) {
      bundlesSeen.add(bundleHash);
      await maps.keepOwnIfFor(bundleHash);
    }
  }

  fleet.on('link', (member, link) => {
    if (!link.capabilities.includes('logs')) return;
    const before = watched.get(member);
    const seen: Watched = { panic: [], link };
    watched.set(member, seen);
    const keepsReports = link.capabilities.includes('heap-detail');
    if (!keepsReports) {
      link.events.on('telemetry', ({ logs }) => {
        seen.panic = [
          ...seen.panic,
          ...logs.filter(({ tag }) => tag === 'panic').map(({ text }) => text),
        ].slice(-LAST_LINES);
      });
      // Such firmware tells of no boot either, so only one that was watched is known to be one.
      if (!before || performance.now() - before.link.heardAt > REBOOT_MS) return;
    }
    const cause = keepsReports ? reportedCause(link.status) : printedCause(before?.panic ?? []);
    const work = record(member.id, link, cause).finally(() => recording.delete(work));
    recording.add(work);
    inBackground('Recording a boot', work);
  });
  const recorded = (): Promise<void> => Promise.allSettled(recording).then(() => undefined);

  return {
    handlers: {
      'crashes.groups': ({ boardIds }) => recorded().then(() => store.crashes.groups(boardIds)),
      'crashes.list': ({ signature, boardIds }) => store.crashes.list(signature, boardIds),
      'crashes.get': async ({ id }) => {
        const crash = await store.crashes.get(id);
        if (!crash) throw new FleetError('not-found', `There is no crash ${id}.`);
        const { stack, signature: _, ...rest } = crash;
        return { ...rest, ...(await maps.trace(stack, crash.bundleHash)) };
      },
      'crashes.addMap': async ({ data }) => {
        const bundleHash = await maps.add(Buffer.from(data, 'base64').toString());
        clients.tell('crashes.changed', null);
        return { bundleHash };
      },
    },
    stop: recorded,
  };
}

function reportedCause({ resetReason, crash }: Status): Cause | null {
  const report = crash ?? { summary: '', stack: '' };
  if (resetReason === 'watchdog' || resetReason === 'brownout') return { reason: resetReason, ...report };
  return crash !== null || resetReason === 'crash' ? { reason: 'crash', ...report } : null;
}

/** Firmware that keeps no report of a crash still prints one. */
function printedCause([summary, ...rest]: string[]): Cause | null {
  if (summary === undefined) return null;
  return { reason: summary.includes('Brownout') ? 'brownout' : 'crash', summary, stack: rest.join('\n') };
}
