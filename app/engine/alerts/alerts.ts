import type { AlertKind } from '../../api/telemetry-records.ts';
import { inBackground } from '../background.ts';
import type { Feature, Services } from '../feature.ts';
import type { Member } from '../fleet/member.ts';
import { BoardHealth, CLEAR_MARGIN, type Verdict } from './board-health.ts';
import type { Trouble } from './queries.ts';

const CHECK_MS = 5000;
/** Outlasts a reboot, a hop between access points, and this computer's waking up. */
const OFFLINE_AFTER_MS = 60_000;
const LOOP = { crashes: 3, withinMs: 15 * 60_000 };
const FLASH_LOW_BYTES = 256 * 1024;
/** A board joins an alert that another joined this recently. */
const JOIN_MS = 2 * 60_000;
/** An alert is announced once no board has joined it for `quietMs`, or after `latestMs`. */
const ANNOUNCE = { quietMs: 10_000, latestMs: 60_000 };

const keyOf = (kind: string, boardId: string): string => `${kind} ${boardId}`;

/** Looks for trouble on every board, and keeps it as alerts. */
export async function startAlerts({
  store,
  storage,
  fleet,
  clients,
}: Services): Promise<Feature<'alerts.list' | 'alerts.dismiss'>> {
  const open = new Map(
    (await store.alerts.troubles()).map((trouble) => [keyOf(trouble.kind, trouble.boardId), trouble]),
  );
  const health = new WeakMap<Member, BoardHealth>();
  /** Counted in checks, so that the time this computer sleeps is held against no board. */
  const silentChecks = new WeakMap<Member, number>();
  let checkedMs = 0;
  const unannounced = new Map<number, { firstAt: number; lastAt: number }>();
  let lastAnnouncedId = Math.max(0, ...(await store.alerts.list()).map(({ id }) => id));

  fleet.on('link', (member, link) => {
    const { bootId } = link.status;
    const known = health.get(member);
    const current = known?.bootId === bootId ? known : new BoardHealth(bootId);
    health.set(member, current);
    silentChecks.set(member, 0);
    link.events.on('telemetry', ({ samples }) => samples.forEach((sample) => current.add(sample)));
  });
  fleet.on('erasing', ({ id }) => open.forEach((trouble, key) => trouble.boardId === id && open.delete(key)));

  /** Only a board that this engine has had a link to can go offline. */
  function offline(member: Member): Verdict {
    const checks = silentChecks.get(member);
    if (checks === undefined) return undefined;
    silentChecks.set(member, (member.liveLink ?? member.update) ? 0 : checks + 1);
    if (member.liveLink) return null;
    return checks * CHECK_MS >= OFFLINE_AFTER_MS ? {} : undefined;
  }

  function judge(
    member: Member,
    now: number,
    isLooping: boolean,
    flashFree = Infinity,
  ): Record<AlertKind, Verdict> {
    const alerted = (kind: AlertKind): Trouble | undefined => open.get(keyOf(kind, member.id));
    const link = member.liveLink;
    const rebootedSince = (kind: AlertKind): null | undefined =>
      (link?.bootedAt ?? 0) > (alerted(kind)?.at ?? Infinity) ? null : undefined;
    const leak = health.get(member)?.leak(now);
    const isFull = flashFree < FLASH_LOW_BYTES * (alerted('full-flash') ? CLEAR_MARGIN : 1);
    return {
      offline: offline(member),
      'crash-loop': isLooping || link?.status.safeMode ? {} : link && null,
      'low-heap': health.get(member)?.lowHeap(Boolean(alerted('low-heap'))),
      'full-flash': isFull ? { freeBytes: flashFree } : null,
      leak: leak === undefined ? rebootedSince('leak') : leak,
    };
  }

  async function check(): Promise<void> {
    if (storage.fault) return;
    const now = Date.now();
    checkedMs += CHECK_MS;
    const looping = new Set(await store.crashes.repeating(now - LOOP.withinMs, now, LOOP.crashes));
    const short = await store.alerts.shortOfFlash(FLASH_LOW_BYTES * CLEAR_MARGIN);
    const flashFree = new Map(short.map(({ boardId, freeBytes }) => [boardId, freeBytes]));
    const begun: Trouble[] = [];
    const revised: Trouble[] = [];
    const ended = [...open.values()].filter(({ boardId }) => !fleet.find(boardId)?.adopted);
    for (const member of fleet.all().filter(({ adopted, presence }) => adopted && presence)) {
      const verdicts = judge(member, now, looping.has(member.id), flashFree.get(member.id));
      for (const [kind, figures] of Object.entries(verdicts) as [AlertKind, Verdict][]) {
        const known = open.get(keyOf(kind, member.id));
        if (known && figures === null) ended.push(known);
        if (!figures) continue;
        const at = kind === 'offline' ? (member.record.lastSeen ?? now) : now;
        if (!known) begun.push({ boardId: member.id, kind, at, figures });
        else if (known.figures.freeBytes !== figures.freeBytes) revised.push({ ...known, figures });
      }
    }
    if (begun.length + revised.length + ended.length > 0) await save(begun, revised, ended, now);
    await announce();
  }

  async function save(begun: Trouble[], revised: Trouble[], ended: Trouble[], now: number): Promise<void> {
    for (const trouble of [...begun, ...revised]) open.set(keyOf(trouble.kind, trouble.boardId), trouble);
    for (const { kind, boardId } of ended) open.delete(keyOf(kind, boardId));
    const [ids] = await Promise.all([
      storage.persist(() => store.alerts.begin(begun, now, now - JOIN_MS)),
      storage.persist(() => store.alerts.revise(revised)),
      storage.persist(() => store.alerts.end(ended, now)),
    ]);
    for (const id of ids) {
      if (id > lastAnnouncedId || unannounced.has(id)) {
        unannounced.set(id, { firstAt: unannounced.get(id)?.firstAt ?? checkedMs, lastAt: checkedMs });
      }
    }
    clients.tell('alerts.changed', null);
  }

  async function announce(): Promise<void> {
    for (const [id, { firstAt, lastAt }] of unannounced) {
      if (checkedMs - lastAt < ANNOUNCE.quietMs && checkedMs - firstAt < ANNOUNCE.latestMs) continue;
      unannounced.delete(id);
      lastAnnouncedId = Math.max(lastAnnouncedId, id);
      const alert = (await store.alerts.list()).find((listed) => listed.id === id);
      if (alert?.endedAt === null && !alert.dismissed) clients.tell('alerts.raised', alert);
    }
  }

  const timer = setInterval(() => inBackground('Checking for trouble', check()), CHECK_MS);
  return {
    handlers: {
      'alerts.list': () => store.alerts.list(),
      'alerts.dismiss': async ({ ids }) => {
        await store.alerts.dismiss(ids);
        clients.tell('alerts.changed', null);
        return null;
      },
    },
    stop: () => clearInterval(timer),
  };
}
