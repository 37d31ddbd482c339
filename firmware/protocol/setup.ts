/** The methods with which a board is set up, examined and handed on. */

type None = Record<string, never>;

export interface WifiNetwork {
  ssid: string;
  rssi: number;
  /** A board has no way to log in to an `enterprise` network. */
  security: 'open' | 'password' | 'enterprise';
}

export type JoinFailure = 'wrong-password' | 'not-found' | 'no-answer';

export interface WifiStatus {
  /** The network in the settings. */
  ssid: string;
  /** Of that network and password, not of earlier ones that are still in use. */
  state: 'unset' | 'joining' | 'connected' | JoinFailure;
  address: string;
  rssi: number;
  /** The network that the board gave up on, to go back to this one. */
  givenUp: { ssid: string; failure: JoinFailure } | null;
}

/** In the order in which they are checked. `server` is the connection to the model's server. */
export const DOCTOR_STEPS = [
  'wifi',
  'dns',
  'clock',
  'proxy',
  'server',
  'tls',
  'key',
  'model',
  'telegram',
  'feishu',
  'storage',
] as const;
export type DoctorStep = (typeof DOCTOR_STEPS)[number];

export interface DoctorCheck {
  step: DoctorStep;
  /** `unused`: it does not apply to these settings. `untested`: an earlier step failed, or a test costs tokens. */
  outcome: 'passed' | 'failed' | 'unused' | 'untested';
  /** Of a failure, a `DoctorCause`. Newer firmware may have more. */
  cause: string | null;
  detail: string;
}

export type DoctorCause =
  | JoinFailure
  | 'no-wifi'
  | 'no-dns'
  | 'no-clock'
  | 'dead-proxy'
  | 'unreachable'
  | 'bad-certificate'
  | 'no-key'
  | 'key-refused'
  | 'forbidden'
  | 'no-credit'
  | 'rate-limited'
  | 'server-error'
  | 'wrong-address'
  | 'unknown-model'
  | 'token-refused'
  | 'token-in-use'
  | 'webhook'
  | 'unmounted'
  | 'full';

/** A pairing's id is this many characters of its credential's SHA-256. */
export const PAIRING_ID_LENGTH = 16;

export interface SetupMethods {
  /** Each network once, the strongest first. */
  'wifi.scan': { params: None; result: { networks: WifiNetwork[] } };
  'wifi.status': { params: None; result: WifiStatus };
  /** What the server in the settings offers. */
  'models.list': { params: None; result: { models: string[] } };
  /** With `spend`, the model is asked for a few tokens. Without, no request is one that providers charge for. */
  doctor: { params: { spend: boolean }; result: { checks: DoctorCheck[] } };
  'pairings.list': { params: None; result: { pairings: { id: string; name: string }[] } };
  /** Answers, and then drops whoever is connected under the pairing. */
  'pairings.revoke': { params: { id: string }; result: None };
  /** Flashes the LED on this pin for some seconds. A pin that is an output is refused. */
  blink: { params: { pin: number }; result: None };
  /** Answers, erases the settings, pairings, certificate and files from flash, and reboots. */
  wipe: { params: None; result: None };
}
