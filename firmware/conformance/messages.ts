import type { Proxy } from '../core/host.ts';

/** Begins each line that the suite prints, to set it apart from log lines. JSON follows. */
export const LINE_PREFIX = 'conformance: ';

/** One line of JSON on the console starts a run. An empty line asks for `ready` again. */
export interface Parameters {
  /** The origins of the test peer. */
  http: string;
  /** The same peer behind a certificate that the board does not trust, and one that it does. */
  untrustedHttps: string;
  trustedHttps?: string;
  /** A port that nothing listens on. */
  closedPort: number;
  proxies: Proxy[];
  /** The peer knows the ports of the board's servers, and can call them. */
  callsBack?: boolean;
  /** A pin with nothing attached, which the suite may drive. */
  pin?: number;
  /** The suite may overwrite the spare slot. */
  spareSlot?: boolean;
  /** The script runs under a board's heap cap, and the figures are its own. */
  cappedHeap?: boolean;
  /** The host's engine tells it of unhandled rejections. */
  seesRejections?: boolean;
}

export interface CaseResult {
  name: string;
  outcome: 'passed' | 'failed' | 'skipped';
  detail?: string;
}

export type Message =
  | { type: 'ready' }
  | { type: 'refused'; detail: string }
  | ({ type: 'case' } & CaseResult)
  | ({ type: 'summary' } & Record<CaseResult['outcome'], number>);
