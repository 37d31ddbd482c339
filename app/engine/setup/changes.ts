import {
  effectiveValue,
  isSettingKey,
  redirectedSecrets,
  SECRET_OF_URL,
  SETTINGS,
  type SettingValues,
} from '../../../firmware/protocol/settings.ts';
import { FleetError, isOutOfReach, toErrorData } from '../../api/errors.ts';
import type { Setting } from '../../api/records.ts';
import type { BoardChange, SettingChange } from '../../api/setup-records.ts';
import type { Services } from '../feature.ts';
import type { Member } from '../fleet/member.ts';
import { latestLoss } from '../store/loss-notice.ts';
import { checkTargets } from './guards.ts';
import { type BoardNote, hashSecret, holds, type Notes, type Queued, queuedIn } from './notes.ts';
import { entriesOf, overlay, shown, storedValues } from './values.ts';

export interface Wanted {
  member: Member;
  values: SettingValues;
}

/** Changes boards' settings: now, or once a board is back. */
export class Changes {
  readonly #services: Services;
  readonly #notes: Notes;

  constructor(services: Services, notes: Notes) {
    this.#services = services;
    this.#notes = notes;
  }

  async check(wanted: Wanted[]): Promise<void> {
    if (wanted.some(({ member, values }) => values['wifi.ssid'] === '' && !member.liveLink?.port)) {
      throw new FleetError('invalid', 'Without wifi.ssid a board is out of reach. Clear it only over USB.');
    }
    const targets = wanted.map(({ member: { id, record }, values }) => ({ ...record, id, values }));
    return checkTargets(this.#services, this.#notes, targets);
  }

  /** By the board's settings as last read. It includes the secrets that a new address would erase. */
  async differences({ member, values }: Wanted): Promise<SettingChange[]> {
    const [note, settings] = await Promise.all([this.#notes.get(member.id), this.#known(member)]);
    const stored = storedValues(settings);
    const moved = redirectedSecrets(stored, values).filter((key) => stored[key]);
    const next = { ...stored, ...values };
    return entriesOf({ ...Object.fromEntries(moved.map((key) => [key, ''])), ...values })
      .map(([key, value]) => [key, SETTINGS[key].secret ? value : effectiveValue(key, next)] as const)
      .filter(([key, value]) => !holds(note, settings, key, value))
      .map(([key, value]) => ({
        key,
        from: settings.find((one) => one.key === key)?.value ?? null,
        to: shown(key, value),
      }));
  }

  /** For values that have been checked. It does not reject: one board fails alone. */
  async apply(wanted: Wanted, dryRun = false): Promise<BoardChange> {
    const { member, values } = wanted;
    const change = { boardId: member.id, settings: [] as SettingChange[], files: [], error: null };
    try {
      change.settings = await this.differences(wanted);
      const isNew = change.settings.length > 0;
      if (dryRun) return { ...change, state: isNew ? 'planned' : 'unchanged' };
      if (Object.keys(values).length === 0) return { ...change, state: 'unchanged' };
      if (await this.#sendOrQueue(wanted)) return { ...change, state: isNew ? 'applied' : 'unchanged' };
      return { ...change, state: 'queued' };
    } catch (error) {
      return { ...change, state: 'failed', error: toErrorData(error) };
    }
  }

  /** Keys that only a newer firmware knows may be among the values. */
  async send(member: Member, values: Record<string, string>, base?: Queued['base']): Promise<Setting[]> {
    const { store, clients } = this.#services;
    const { settings } = await member.linkFor('settings').call('settings.set', { values, base });
    await store.settings.set(member.id, settings);
    await this.#notes.update(member.id, (note) => afterSending(note, values, settings));
    clients.tell('setup.changed', null);
    return settings;
  }

  /** Sends what is queued for a board. A refusal stays with the change, which then waits for the user. */
  async deliver(member: Member): Promise<void> {
    if (!(await this.#notes.get(member.id))?.queued) return;
    const loss = await latestLoss(this.#services.store);
    const queued = queuedIn(await this.#notes.get(member.id), loss);
    if (!queued || queued.problem || !member.liveLink?.capabilities.includes('settings')) return;
    try {
      await this.send(member, queued.values, queued.base);
    } catch (error) {
      const { code, message } = toErrorData(error);
      if (!isOutOfReach(code)) await this.#setQueued(member, (now) => now && { ...now, problem: message });
    }
  }

  async resolve(member: Member, keep: 'mine' | 'board'): Promise<void> {
    const queued = (await this.#notes.get(member.id))?.queued;
    if (!queued) throw new FleetError('not-found', `No change is waiting for ${member.record.name}.`);
    if (keep === 'board') return this.#setQueued(member, () => undefined);
    const base = baseOf(queued.values, await this.#known(member));
    if (member.liveLink) await this.send(member, queued.values);
    else await this.#setQueued(member, (now) => now && { ...now, base, problem: null });
  }

  async #sendOrQueue({ member, values }: Wanted): Promise<boolean> {
    const settings = await this.#known(member);
    try {
      await this.send(member, values);
      return true;
    } catch (error) {
      const willReturn = member.adopted && member.presence && isOutOfReach(toErrorData(error).code);
      if (!willReturn) throw error;
    }
    await this.#setQueued(member, (earlier) => ({
      values: overlay(earlier?.values ?? {}, values, storedValues(settings)),
      base: { ...baseOf(values, settings), ...earlier?.base },
      at: Date.now(),
      problem: earlier?.problem ?? null,
    }));
    // It may have come back meanwhile.
    await this.deliver(member);
    return !(await this.#notes.get(member.id))?.queued;
  }

  async #setQueued(
    { id }: Member,
    change: (queued: Queued | undefined) => Queued | undefined,
  ): Promise<void> {
    const afterLoss = await latestLoss(this.#services.store);
    await this.#notes.update(id, (note) => {
      const queued = change(queuedIn(note, afterLoss));
      return { ...note, queued: queued && { ...queued, afterLoss } };
    });
    this.#services.clients.tell('setup.changed', null);
  }

  async #known(member: Member): Promise<Setting[]> {
    const known = await this.#services.store.settings.get(member.id);
    if (known || !member.liveLink?.capabilities.includes('settings')) return known ?? [];
    return (await member.liveLink.call('settings.get', {})).settings;
  }
}

/** A secret is meant for the address that the board had, so that is part of its base. */
function baseOf(values: SettingValues, settings: Setting[]): Queued['base'] {
  const keys = [
    ...Object.keys(values),
    ...SECRET_OF_URL.filter(([, key]) => key in values).map(([url]) => url),
  ];
  return Object.fromEntries(
    settings.flatMap(({ key, revision }) => (revision && keys.includes(key) ? [[key, revision]] : [])),
  );
}

function afterSending(
  note: BoardNote | undefined,
  values: Record<string, string>,
  settings: Setting[],
): BoardNote | undefined {
  const sent = settings.filter(({ key, secret }) => secret && isSettingKey(key) && values[key]);
  if (sent.length === 0 && !note) return undefined;
  const marks = sent.map(
    ({ key, revision }) => [key, { sha256: hashSecret(values[key] ?? ''), revision }] as const,
  );
  const waiting = entriesOf(note?.queued?.values ?? {}).filter(([key]) => !(key in values));
  return {
    ...note,
    secrets: { ...note?.secrets, ...Object.fromEntries(marks) },
    gatewayToken: values['gateway.token'] ?? note?.gatewayToken,
    queued:
      note?.queued && waiting.length > 0
        ? { ...note.queued, values: Object.fromEntries(waiting) }
        : undefined,
  };
}
