import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { statSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { WebSocket } from 'ws';
import { startVirtualBoard } from '../../app/simulator/board.ts';
import { SCRIPT_HEAP_BYTES } from '../../app/simulator/engines/engine.ts';
import type { BoardOptions } from '../../app/simulator/options.ts';
import type { HeapFigures, TurnEvent } from '../../firmware/protocol/records.ts';
import { APP_SESSION_PATH } from '../../firmware/protocol/sessions.ts';
import { serveModel } from '../stand-ins/model-server.ts';
import { createServerIdentity } from '../support/conformance-certificate.ts';
import { report } from './report.ts';

const KB = 1024;
const MODEL_MS = 1000;
const REPLY = 'The lamp on pin 4 is on, 灯已经打开了. '.repeat(5);
/** One after the other, so that the turn takes three model calls. */
const CALLS = [
  { name: 'read_file', input: { path: '/spiffs/memory/MEMORY.md' } },
  { name: 'gpio_write', input: { pin: 4, state: 1 } },
];

const tls = await createServerIdentity(['127.0.0.1']);

/** The shipped bundle in QuickJS, talking over real TLS to a model that takes `modelMs` a call. */
async function startAgent(modelMs: number, options: BoardOptions) {
  const model = await serveModel(
    async ({ results }) => {
      if (modelMs > 0) await sleep(modelMs);
      const call = CALLS[results.length];
      return call ? { calls: [call] } : { text: REPLY };
    },
    { tls },
  );
  const board = await startVirtualBoard({ pairable: true, trustedCa: tls.cert, ...options });
  const socket = new WebSocket(`wss://${board.host}:${board.port}/`, { rejectUnauthorized: false });
  socket.on('message', (frame: Buffer) => {
    const { id, error, result, method, params } = JSON.parse(frame.toString());
    if (error) throw new Error(error.message);
    if (id) socket.emit(id, result);
    else if (method === 'chat.event' && 'usage' in params.event) socket.emit(params.turnId, params.event);
  });
  const call = async (method: string, params = {}): Promise<unknown> => {
    const id = randomUUID();
    socket.send(JSON.stringify({ jsonrpc: '2.0', id, method, params }));
    return (await once(socket, id))[0];
  };
  await once(socket, 'open');
  await call('pair', { name: 'bench' });
  await call('subscribe', { afterLog: 0, afterSample: 0, now: Date.now() });
  await call('settings.set', { values: { 'llm.baseUrl': model.url } });
  return {
    heap: () => call('heap') as Promise<HeapFigures>,
    async turn() {
      const turnId = randomUUID();
      const before = { ...board.counters, at: performance.now() };
      const ended = once(socket, turnId);
      await call('chat.send', { turnId, chatId: 'main', text: 'Turn the lamp on, 请开灯' });
      const [outcome] = (await ended) as [TurnEvent];
      if (outcome.type !== 'done') throw new Error(`The turn ended in ${JSON.stringify(outcome)}`);
      model.requests.length = 0;
      return {
        ms: performance.now() - before.at,
        handshakes: board.counters.tlsHandshakes - before.tlsHandshakes,
        flashBytes: board.counters.flashBytesRead - before.flashBytesRead,
      };
    },
    async close() {
      socket.terminate();
      await Promise.all([board.close(), model.close()]);
    },
  };
}

/** The second turn after a boot, in a chat that already has a history of this size. */
async function warmTurn(historyBytes: number, modelMs: number, options: BoardOptions = {}) {
  const exchange = ['user', 'assistant']
    .map((role) => `${JSON.stringify({ role, content: REPLY, ts: 1 })}\n`)
    .join('');
  const history = exchange.repeat(Math.ceil(historyBytes / Buffer.byteLength(exchange)));
  const agent = await startAgent(modelMs, { files: { [APP_SESSION_PATH]: history }, ...options });
  await agent.turn();
  const figures = await agent.turn();
  await agent.close();
  return figures;
}

async function benchWarmTurn(): Promise<void> {
  const kept = await warmTurn(20 * KB, MODEL_MS, { paced: true });
  const fresh = await warmTurn(20 * KB, MODEL_MS, { paced: true, connectionPerRequest: true });
  report({ name: 'Warm turn, two tools: TLS handshakes', value: kept.handshakes, unit: '', atMost: 0 });
  report({ name: '  with a connection per request', value: fresh.handshakes, unit: '' });
  report({ name: 'Warm turn, two tools: final reply', value: kept.ms / 1000, unit: 's', simulated: true });
  report({ name: '  with a connection per request', value: fresh.ms / 1000, unit: 's', simulated: true });
  report({ name: '  times as soon', value: fresh.ms / kept.ms, unit: '×', atLeast: 2, simulated: true });

  const short = (await warmTurn(20 * KB, 0)).flashBytes;
  const long = (await warmTurn(5 * KB * KB, 0)).flashBytes;
  report({ name: 'Flash read in a turn, 20 KB of history', value: short, unit: 'bytes' });
  report({ name: 'Flash read in a turn, 5 MB of history', value: long, unit: 'bytes', atMost: short });
}

async function benchHeap(): Promise<void> {
  const agent = await startAgent(0, {});
  const used: number[] = [];
  for (let turn = 0; turn < 1000; turn++) {
    await agent.turn();
    used.push((SCRIPT_HEAP_BYTES - (await agent.heap()).psramFree) / KB);
  }
  const peak = (SCRIPT_HEAP_BYTES - (await agent.heap()).psramLowest) / KB;
  await agent.close();
  // The lowest of a stretch is what is left once cycles have been collected.
  const settled = Math.min(...used.slice(400, 700));
  const last = Math.min(...used.slice(700));
  report({ name: 'Heap in use between turns 700 and 1,000', value: last, unit: 'KB' });
  report({ name: '  growth over turns 400 to 700', value: last - settled, unit: 'KB', atMost: 8 });
  report({ name: 'Heap peak over 1,000 turns', value: peak, unit: 'KB', atMost: 2.5 * KB });
}

report({ name: 'Bundle', value: statSync('out/firmware/bundle.js').size / KB, unit: 'KB', atMost: 192 });
await benchWarmTurn();
await benchHeap();
