import type { DoctorCause, DoctorStep } from '../../protocol/setup.ts';
import type { Board } from '../board/board.ts';
import { hostOf, HttpError, type HttpResponse } from '../board/http.ts';
import { parseObject } from '../board/json.ts';
import type { NetworkStage } from '../host.ts';
import { failed, type Finding, type Findings, passed, untested, UNUSED } from './finding.ts';
import { Provider } from './provider.ts';

export const STAGE_FAULTS: Record<NetworkStage, [DoctorStep, DoctorCause]> = {
  dns: ['dns', 'no-dns'],
  proxy: ['proxy', 'dead-proxy'],
  connect: ['server', 'unreachable'],
  timeout: ['server', 'unreachable'],
  response: ['server', 'wrong-address'],
  tls: ['tls', 'bad-certificate'],
};

const REFUSALS: Record<number, DoctorCause> = {
  401: 'key-refused',
  402: 'no-credit',
  403: 'forbidden',
  429: 'rate-limited',
};

const NO_LIST = 'The server lists no models, so only a request that spends tokens can tell.';

/** Follows one request to the model's server, from its name to its answer. What follows a failure is left out. */
export async function checkModel(board: Board, spend: boolean): Promise<Findings> {
  const provider = new Provider(board);
  const host = hostOf(provider.root);
  const proxy = board.settings.proxy();
  const way: Findings = {
    dns: proxy || /^[\d.:]+$/.test(host) ? UNUSED : passed(host),
    proxy: proxy ? passed(`${proxy.host}:${proxy.port}`) : UNUSED,
    server: passed(host),
    tls: provider.root.startsWith('https:') ? passed() : UNUSED,
  };
  try {
    return { ...way, ...(await checkAccount(board, provider, spend)) };
  } catch (error) {
    if (!(error instanceof HttpError)) throw error;
    const [step, cause] = STAGE_FAULTS[error.stage];
    const steps = Object.entries(way);
    const before = steps.slice(
      0,
      steps.findIndex(([name]) => name === step),
    );
    return { ...Object.fromEntries(before), [step]: failed(cause, error.message) };
  }
}

async function checkAccount(board: Board, provider: Provider, spend: boolean): Promise<Findings> {
  const { settings } = board;
  const model = settings.get('llm.model');
  const hasKey = settings.get('llm.apiKey') !== '';
  const refusal = (response: HttpResponse): Findings | null => {
    const { status, text } = response;
    const detail = provider.describe(response);
    if (status >= 500) return { server: failed('server-error', detail) };
    if (status >= 300 && status < 400) return { server: failed('wrong-address', detail) };
    let cause = REFUSALS[status];
    if (!response.ok && /insufficient_quota|credit balance/.test(text)) cause = 'no-credit';
    if (status === 401 && !hasKey) cause = 'no-key';
    return cause ? { key: failed(cause, detail) } : null;
  };
  const key = hasKey ? passed() : UNUSED;

  const { response, models } = await provider.listModels();
  if (spend) {
    const reply = await provider.greet(model);
    return refusal(reply) ?? { key, model: judgeReply(provider, reply, model, models) };
  }
  // OpenRouter shows its models to anyone.
  const refused = refusal(hostOf(provider.root) === 'openrouter.ai' ? await provider.get('/key') : response);
  if (refused) return refused;
  if (models.length === 0) return { key: untested(NO_LIST), model: untested(NO_LIST) };
  if (await isOffered(provider, model, models)) return { key, model: passed(model) };
  return {
    key,
    model: failed('unknown-model', `${model} is not among the server's models: ${sample(models)}`),
  };
}

/** Lists leave out aliases, and the variants that follow a colon. */
async function isOffered(provider: Provider, model: string, models: string[]): Promise<boolean> {
  if ([model, `${model}:latest`, model.replace(/:\w+$/, '')].some((name) => models.includes(name)))
    return true;
  const { ok, text } = await provider.get(`/models/${encodeURIComponent(model)}`);
  return ok && typeof parseObject(text)?.id === 'string';
}

function judgeReply(provider: Provider, reply: HttpResponse, model: string, models: string[]): Finding {
  const body = parseObject(reply.text);
  if (reply.ok && (body?.choices ?? body?.content)) return passed(`${model} replied`);
  const isUnknown = reply.text.includes(model) || (models.length > 0 && !models.includes(model));
  return failed(isUnknown ? 'unknown-model' : 'wrong-address', provider.describe(reply));
}

function sample(models: string[]): string {
  return models.slice(0, 5).join(', ') + (models.length > 5 ? ', …' : '');
}
