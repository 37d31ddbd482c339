import type { Socket } from 'node:net';
import { Agent } from 'undici';
import { messageOf } from '../../../firmware/core/board/text.ts';
import type { Host, HostEvent, HttpRequest, Proxy } from '../../../firmware/core/host.ts';
import type { Hardware } from '../hardware/hardware.ts';
import { StagedError } from './confinement.ts';
import { type Dial, parseUrl } from './dial.ts';
import { HostFailure } from './host-error.ts';
import type { ScriptLoop } from './script-loop.ts';

const KEEP_ALIVE_MS = 5 * 60_000;
/** A board reads a response in small pieces, however the server wrote it. */
const PIECE_BYTES = 4096;

export function createHttp({ options }: Hardware, loop: ScriptLoop, dial: Dial): Host['http'] {
  const agents = new Map<string, Agent>();
  const open = new Map<number, AbortController>();
  let lastId = 0;
  loop.onStop(() => {
    for (const controller of open.values()) controller.abort();
    for (const agent of agents.values()) void agent.destroy();
  });

  function agentFor(proxy: Proxy | null): Agent {
    const key = JSON.stringify(proxy);
    const agent =
      agents.get(key) ??
      new Agent({
        keepAliveTimeout: KEEP_ALIVE_MS,
        headersTimeout: 0,
        bodyTimeout: 0,
        connect({ protocol, host, hostname }, done) {
          dial(new URL(`${protocol}//${host ?? hostname}`), proxy).then(
            // eslint-disable-next-line @typescript-eslint/no-unsafe-class-instance-assignment -- undici works on any Duplex.
            (socket) => done(null, socket as Socket),
            (error: unknown) => done(error as StagedError, null),
          );
        },
      });
    agents.set(key, agent);
    return agent;
  }

  async function perform(id: number, url: URL, request: HttpRequest, body: Buffer): Promise<void> {
    const controller = open.get(id);
    if (!controller) return;
    const end = (event: HostEvent): void => loop.post(event, undefined, () => open.delete(id));
    const silence = setTimeout(() => {
      const message = `there was no answer for ${request.timeoutMs / 1000} s`;
      end({ type: 'http-error', request: id, stage: 'timeout', message });
      controller.abort();
    }, request.timeoutMs).unref();
    /** Resolves once the script has the event, so that a fast server cannot fill the queue. */
    const pass = (event: HostEvent, bytes?: Uint8Array): Promise<void> =>
      new Promise((resolve) => {
        silence.refresh();
        loop.post(event, bytes, () => {
          resolve();
          return open.has(id);
        });
      });

    try {
      const response = await agentFor(request.proxy).request({
        origin: url.origin,
        path: url.pathname + url.search,
        method: request.method,
        headers: request.headers,
        body: request.method === 'GET' ? null : body,
        reset: options.connectionPerRequest,
        signal: controller.signal,
      });
      const headers = Object.fromEntries(
        Object.entries(response.headers).map(([name, value = '']) => [name, [value].flat().join(', ')]),
      );
      let taken = pass({ type: 'http-response', request: id, status: response.statusCode, headers });
      for await (const chunk of response.body as AsyncIterable<Buffer>) {
        await taken;
        for (let at = 0; at < chunk.length; at += PIECE_BYTES) {
          taken = pass({ type: 'http-data', request: id }, chunk.subarray(at, at + PIECE_BYTES));
        }
      }
      await taken;
      end({ type: 'http-end', request: id });
    } catch (error) {
      const stage = error instanceof StagedError ? error.stage : 'response';
      end({ type: 'http-error', request: id, stage, message: messageOf(error) });
    } finally {
      clearTimeout(silence);
    }
  }

  return {
    request(request, body) {
      const url = parseUrl(request.url, ['http:', 'https:']);
      if (/[\r\n\0]/.test(Object.entries(request.headers).join())) {
        throw new HostFailure('invalid', 'A header holds a line break.');
      }
      const id = ++lastId;
      const copy = Buffer.from(body);
      open.set(id, new AbortController());
      loop.output(() => void perform(id, url, request, copy));
      return id;
    },
    abort(id) {
      open.get(id)?.abort();
      open.delete(id);
    },
  };
}
