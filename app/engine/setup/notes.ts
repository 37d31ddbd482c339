import { hash } from 'node:crypto';
import type { SettingKey, SettingValues } from '../../../firmware/protocol/settings.ts';
import { ADVICE } from '../../api/advice.ts';
import type { Setting } from '../../api/records.ts';
import type { SealedMap } from './sealed-map.ts';

export interface Queued {
  values: SettingValues;
  /** The revisions that the change was based on. */
  base: Record<string, string>;
  at: number;
  /** Why it waits for the user. */
  problem: string | null;
  /** Names the database's latest loss when this was stored. Times are not compared, as clocks go wrong. */
  afterLoss?: number;
}

/** What this computer remembers of one board's set-up. */
export interface BoardNote {
  profile?: string;
  /** What the board's roster row has in place of the profile's values. */
  overrides?: SettingValues;
  /** Each secret that this computer has set: its hash, and the revision that the board then gave it. */
  secrets?: Partial<Record<SettingKey, { sha256: string; revision: string | undefined }>>;
  /** The one secret that is kept whole, to be handed out with an export. */
  gatewayToken?: string;
  queued?: Queued;
}

export type Notes = SealedMap<BoardNote>;

/** A change from before the database lost commits may have been withdrawn in them, and so waits for the user. */
export function queuedIn(note: BoardNote | undefined, latestLoss: number | undefined): Queued | undefined {
  const queued = note?.queued;
  if (!queued || latestLoss === undefined || queued.afterLoss === latestLoss) return queued;
  return { ...queued, problem: queued.problem ?? ADVICE.storage.held };
}

export const hashSecret = (value: string): string => hash('sha256', value);

/** Whether a board is known to have this value. It never gives a secret back, so one set by others is unknown. */
export function holds(
  note: BoardNote | undefined,
  settings: Setting[],
  key: SettingKey,
  value: string,
): boolean {
  const setting = settings.find((one) => one.key === key);
  if (!setting) return false;
  if (!setting.secret || !setting.value || !value) return setting.value === value;
  const set = note?.secrets?.[key];
  return set?.sha256 === hashSecret(value) && set.revision === setting.revision;
}
