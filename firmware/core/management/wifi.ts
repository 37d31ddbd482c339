import type { JoinFailure, WifiStatus } from '../../protocol/setup.ts';
import type { Board } from '../board/board.ts';
import type { Stop } from '../board/events.ts';
import { Saved } from '../board/saved.ts';

interface Credentials {
  ssid: string;
  password: string;
}

/** Lets the answer to the change leave over the old network. */
const SWITCH_DELAY_MS = 500;
const TRIAL_ATTEMPTS = 3;
/** For a network that neither refuses the board nor gives it an address. */
const TRIAL_MS = 60_000;

const REASONS = {
  'wrong-password': 'the password was refused',
  'not-found': 'the network was not found',
  lost: 'the connection was lost',
  'no-answer': `it did not answer within ${TRIAL_MS / 1000} s`,
};

const same = (a: Credentials, b: Credentials | null): boolean =>
  a.ssid === b?.ssid && a.password === b.password;

/** Spaces around a name or password may be part of it or come from pasting, so each way is tried in turn. */
function spellingsOf({ ssid, password }: Credentials): Credentials[] {
  const ways = (text: string): string[] => [...new Set([text, text.trim() || text])];
  return ways(ssid).flatMap((name) => ways(password).map((secret) => ({ ssid: name, password: secret })));
}

/**
 * Credentials are on trial whenever they differ from the last that worked. Those are saved apart, so a
 * power cut at any point only starts the trial again.
 */
export class Wifi {
  readonly #board: Board;
  readonly #proven: Saved<Credentials>;
  #joining: Credentials | null = null;
  #failures = 0;
  #trial: { fallback: Credentials; stop: Stop } | null = null;
  #stopSwitch?: Stop;
  #state: WifiStatus['state'] = 'unset';
  #givenUp: WifiStatus['givenUp'] = null;

  constructor(board: Board) {
    this.#board = board;
    this.#proven = new Saved(board.host, 'wifi_proven');
    board.events.on('network-up', () => this.#joined());
    board.events.on('network-down', ({ reason }) => {
      board.log.warn('wifi', `Not connected: ${REASONS[reason]}`);
      if (!this.#joining) return;
      if (reason === 'lost') this.#state = 'joining';
      else this.#failed(this.#joining, reason);
    });
    board.settings.watch(['wifi.'], () => {
      this.#endTrial();
      this.#stopSwitch?.();
      // Until the switch, events are about the old credentials.
      this.#joining = null;
      this.#state = 'joining';
      this.#givenUp = null;
      if (board.settings.get('wifi.ssid'))
        this.#stopSwitch = board.timers.after(SWITCH_DELAY_MS, () => this.#join());
      else this.#join();
    });
    board.calls.add('wifi.status', {}, () => this.status());
    this.#join();
  }

  status(): WifiStatus {
    const { connected, address, rssi } = this.#board.host.network.status();
    const state = this.#state === 'unset' && connected ? 'connected' : this.#state;
    return { ssid: this.#board.settings.get('wifi.ssid'), state, address, rssi, givenUp: this.#givenUp };
  }

  #join(): void {
    const { log, settings, timers } = this.#board;
    const wanted = { ssid: settings.get('wifi.ssid'), password: settings.get('wifi.password') };
    this.#joining = wanted.ssid ? wanted : null;
    this.#failures = 0;
    this.#state = wanted.ssid ? 'joining' : 'unset';
    // Without a network set, no copy of a password may stay behind.
    if (!wanted.ssid) return this.#proven.write(null);
    const fallback = this.#proven.read();
    if (fallback && !same(wanted, fallback)) {
      const stop = timers.after(TRIAL_MS, () => this.#fallBack('no-answer'));
      this.#trial = { fallback, stop };
    }
    log.info('wifi', `Joining ${wanted.ssid}${this.#trial ? ' on trial' : ''}`);
    this.#attempt(wanted);
  }

  #failed(wanted: Credentials, failure: JoinFailure): void {
    const spellings = spellingsOf(wanted);
    const failures = ++this.#failures;
    this.#state = failures < spellings.length ? 'joining' : failure;
    if (this.#trial && failures >= TRIAL_ATTEMPTS * spellings.length) return this.#fallBack(failure);
    // With one spelling, the host's own retries do.
    if (spellings.length === 1) return;
    const next = spellings[failures % spellings.length] ?? wanted;
    this.#stopSwitch?.();
    this.#stopSwitch = this.#board.timers.after(SWITCH_DELAY_MS, () => this.#attempt(next));
  }

  #attempt({ ssid, password }: Credentials): void {
    try {
      this.#board.host.network.join(ssid, password);
    } catch (error) {
      // Stock stored whatever was typed, and that must not crash every boot.
      this.#board.log.fault('wifi', error);
    }
  }

  #joined(): void {
    this.#board.log.info('wifi', `Connected! IP: ${this.#board.host.network.status().address}`);
    this.#endTrial();
    if (!this.#joining) return;
    this.#stopSwitch?.();
    this.#state = 'connected';
    if (!same(this.#joining, this.#proven.read())) this.#proven.write(this.#joining);
  }

  #fallBack(failure: JoinFailure): void {
    if (!this.#trial) return;
    const { inbox, settings } = this.#board;
    const { ssid, password } = this.#trial.fallback;
    const givenUp = { ssid: settings.get('wifi.ssid'), failure };
    inbox.notice(
      `The board could not join the Wi-Fi network "${givenUp.ssid}": ${REASONS[failure]}. It went back to its earlier settings for "${ssid}".`,
    );
    settings.restore({ 'wifi.ssid': ssid, 'wifi.password': password }, 'the Wi-Fi fallback');
    this.#givenUp = givenUp;
  }

  #endTrial(): void {
    this.#trial?.stop();
    this.#trial = null;
  }
}
