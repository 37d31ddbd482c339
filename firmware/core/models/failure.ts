import type { HttpError, HttpResponse } from '../board/http.ts';
import type { NetworkStage } from '../host.ts';

/** Why a turn cannot go on. The message is for the owner; `summary` quotes nobody, and so may be logged. */
export class TurnFailure extends Error {
  readonly summary: string;
  /** Null if trying again will not help, and 0 if the provider has not said how long to wait. */
  readonly retryAfterMs: number | null;

  constructor(summary: string, message: string, retryAfterMs: number | null = null) {
    super(message);
    this.summary = summary;
    this.retryAfterMs = retryAfterMs;
  }
}

/** Longer than this, and the owner would rather be told than kept waiting. */
const LONGEST_WAIT_MS = 60_000;

const TRY_LATER = 'Try again in a while.';
const ADD_CREDIT = "Check the credit and spending limit of the provider's account.";
const CHECK_ADDRESS = 'Check llm.baseUrl and llm.provider.';

const STATUS_ADVICE: Record<number, string> = {
  401: 'Check llm.apiKey.',
  402: ADD_CREDIT,
  403: 'Check that llm.apiKey may use this model, from this country.',
  404: 'Check llm.model, llm.baseUrl and llm.provider.',
  413: 'Send less, or clear this conversation.',
};

const STAGE_ADVICE: Record<NetworkStage, string> = {
  dns: "Check llm.baseUrl and the board's network.",
  connect: "Check llm.baseUrl, that the server is running, and the board's network.",
  proxy: 'Check proxy.host, proxy.port and proxy.type.',
  tls: 'Check that the server speaks HTTPS, with a certificate from a public authority.',
  response: TRY_LATER,
  timeout: 'Try again, or choose a faster model.',
};

export function networkFailure(error: HttpError): TurnFailure {
  const isLasting = error.stage === 'tls' || error.stage === 'timeout';
  return new TurnFailure(
    error.message,
    `${error.message}. ${STAGE_ADVICE[error.stage]}`,
    isLasting ? null : 0,
  );
}

export function statusFailure(
  host: string,
  { status, headers }: Pick<HttpResponse, 'status' | 'headers'>,
  words: string,
  outOfCredit: boolean,
): TurnFailure {
  const isPassing = !outOfCredit && ([408, 409, 429].includes(status) || status >= 500);
  const told = headers['x-should-retry'];
  const waitMs = Math.max(Number(headers['retry-after']) * 1000 || 0, 0);
  const retries = (told ? told === 'true' : isPassing) && waitMs <= LONGEST_WAIT_MS;
  let advice = STATUS_ADVICE[status] ?? (status < 400 ? CHECK_ADDRESS : 'Check the llm settings.');
  if (outOfCredit) advice = ADD_CREDIT;
  else if (isPassing) advice = waitMs > 0 ? `Try again in ${Math.ceil(waitMs / 1000)} s.` : TRY_LATER;
  const summary = `${host} answered HTTP ${status}`;
  return new TurnFailure(summary, `${summary}${quote(words)}. ${advice}`, retries ? waitMs : null);
}

/** An error that followed HTTP 200. `kind` is its type or code. */
export function replyFailure(host: string, kind: string, words: string): TurnFailure {
  const isPassing = /^(overloaded_error|api_error|rate_limit_error|server_error|408|429|5\d\d)$/.test(kind);
  const advice = isPassing ? TRY_LATER : (STATUS_ADVICE[Number(kind)] ?? 'Check the llm settings.');
  const summary = `${host} reported an error in its reply`;
  return new TurnFailure(summary, `${summary}${quote(words)}. ${advice}`, isPassing ? 0 : null);
}

export function unreadableReply(host: string): TurnFailure {
  const summary = `${host} sent something other than a model's reply`;
  return new TurnFailure(summary, `${summary}. ${CHECK_ADDRESS}`);
}

export function unfinishedReply(host: string): TurnFailure {
  const summary = `${host} broke off its reply`;
  return new TurnFailure(summary, `${summary}. ${TRY_LATER}`, 0);
}

export function oversizedReply(host: string): TurnFailure {
  const summary = `${host} sent more than the board has room for`;
  return new TurnFailure(summary, `${summary}. Ask for less at a time, or lower llm.maxTokens.`);
}

function quote(words: string): string {
  return words && `: "${words}"`;
}
