/** Set-up, profiles and handing boards on. A secret shows as `********` wherever one of these holds settings. */

import type { ErrorData } from './errors.ts';

export interface SettingChange {
  key: string;
  /** Null if this computer has never read the board's settings. */
  from: string | null;
  to: string;
}

/** What a change does to one board, or with `dryRun` would do. */
export interface BoardChange {
  boardId: string;
  settings: SettingChange[];
  /** The paths of the personality and skills that differ. */
  files: string[];
  /** `queued`: the board gets it when it returns. */
  state: 'unchanged' | 'planned' | 'applied' | 'queued' | 'failed';
  error: ErrorData | null;
}

export interface QueuedChange {
  boardId: string;
  keys: string[];
  queuedAt: number;
  /** Why it has stopped to ask. */
  problem: string | null;
}

export interface Profile {
  name: string;
  settings: Record<string, string>;
  /** The text of SOUL.md. Null leaves each board its own. */
  personality: string | null;
  /** Paths in the skill library. */
  skills: string[];
  boardIds: string[];
}

interface Check {
  step: string;
  /** `unused`: it does not apply to the board's settings. `untested`: an earlier step failed, or a test costs tokens. */
  outcome: 'passed' | 'failed' | 'unused' | 'untested';
  cause: string | null;
  detail: string;
  remedy: string | null;
}

export interface Diagnosis {
  checks: Check[];
  firstFailure: Check | null;
}

export interface WifiNetwork {
  ssid: string;
  rssi: number;
  security: 'open' | 'password' | 'enterprise';
}

/** Whether this computer will still reach a board once its cable is out. */
export interface Reach {
  address: string | null;
  /** With `no-multicast` alone it does, by the stored address. */
  cause: 'no-wifi' | 'client-isolation' | 'other-network' | 'no-multicast' | null;
  message: string | null;
}

export interface RosterRow {
  /** In the file, from 1. */
  line: number;
  name: string;
  tags: string[];
  profile: string | null;
  /** The row's own, which override the profile's. */
  settings: Record<string, string>;
}

export interface PlannedRow extends RosterRow {
  /** The board that has this row's name already, or that is on its port. */
  id: string | null;
  port: string | null;
  /** `check`: a board has the name, and gets whatever differs. `wait`: there is no board for the row. */
  action: 'set-up' | 'check' | 'wait';
  /** What would be overwritten, if the board is not blank. */
  warning: string | null;
}

export interface RosterPlan {
  rows: PlannedRow[];
  /** Columns that were not understood, and ports that were left out. */
  remarks: string[];
}

export interface RosterResult extends PlannedRow {
  /** `unconfirmed`: the board is not blank, and was left as it is. */
  result: 'set-up' | 'changed' | 'unchanged' | 'queued' | 'waiting' | 'unconfirmed' | 'failed';
  /** Also what is amiss with a board that was set up. */
  problem: string | null;
}

export interface SetupProgress {
  name: string;
  port: string | null;
  /** While `flashing`, the port has `flash.progress` too. */
  step: 'flashing' | 'settings' | 'wifi' | 'testing' | 'done' | 'failed';
}

export interface Pairing {
  id: string;
  name: string;
  thisComputer: boolean;
}

export interface ArchivedBoard {
  id: string;
  name: string;
  archivedAt: number;
}
