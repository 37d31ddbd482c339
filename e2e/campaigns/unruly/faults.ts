import { createHash } from 'node:crypto';
import { deflateRawSync } from 'node:zlib';
import type { BoardStatus } from '../../../app/api/records.ts';
import { seededRandom } from '../fuzz/mutate.ts';
import { HEAP, STATUS } from '../fuzz/samples.ts';
import { rounds, SEED } from '../size.ts';
import { type Fault, USAGE, type Wire } from './mocks.ts';

export interface Case extends Fault {
  /** What the fleet must come to show. */
  shows: [BoardStatus, RegExp];
  /** A message is sent to it, and its turn must fail for this reason. */
  turnFails?: RegExp;
  /** It mostly waits, and so runs beside the others. */
  isSlow?: boolean;
}

const MEGABYTE = 1024 * 1024;
const random = seededRandom(`${SEED} noise`);
const NOISE = Buffer.from(Array.from({ length: 65_536 }, () => random(256)));
const noise = (wire: Wire) => wire.forever(() => wire.raw(NOISE));
const flood = (unit: string | Buffer) => {
  const bytes = Buffer.alloc(unit.length * Math.ceil(65_536 / unit.length), unit);
  return (wire: Wire) => wire.forever(() => wire.raw(bytes));
};
const notice = (method: string, json: string) => `{"jsonrpc":"2.0","method":"${method}","params":${json}}`;
const nested = (depth: number) => '['.repeat(depth) + ']'.repeat(depth);
const list = (item: string, count: number) => `[${Array(count).fill(item).join()}]`;
const hash = (data: Buffer) => createHash('sha256').update(data).digest('hex');
const range = <Item>(length: number, make: (index: number) => Item) =>
  Array.from({ length }, (_, index) => make(index));
const burst = (wire: Wire, method: string, params: unknown) =>
  wire.forever(() => Promise.all(range(200, () => wire.notify(method, params))));

/** A text frame that says it is compressed, and would be 60 MB. */
const BOMB = (() => {
  const packed = deflateRawSync(Buffer.alloc(60 * MEGABYTE, ' '));
  return Buffer.concat([Buffer.of(0xc1, 126, packed.length >> 8, packed.length & 255), packed]);
})();

const cut = (reason: RegExp): Case['shows'] => ['not-responding', reason];
const FLOOD = /more than a board may/;
const NO_WEBSOCKET = /not a board's WebSocket/;

const chatting = (event: object, reason: RegExp): Case => ({
  answers: {
    'chat.send': ({ turnId }, wire) => {
      void wire.forever(() => Promise.all(range(20, () => wire.notify('chat.event', { turnId, event }))), 50);
      return {};
    },
  },
  turnFails: reason,
  shows: ['online', reason],
});

const changing = (wire: Wire) => wire.forever(() => wire.notify('files.changed', { paths: [] }), 5);
const listing = (files: () => object[], reason: RegExp, more: Fault['answers'] = {}): Case => ({
  onLink: changing,
  answers: { 'files.list': () => ({ files: files(), usage: USAGE }), ...more },
  shows: ['online', reason],
});

/** A file that is another at every look. At the short size, only the first can be read. */
function rewritten(path: string, make: (version: number) => Buffer, digest = hash): Case {
  let version = 0;
  let data: Buffer;
  const next = () => ((data = make(++version)), [{ path, size: data.length, sha256: digest(data) }]);
  return listing(next, /files change by more than/, {
    'files.read': ({ offset, length }) =>
      data.subarray(offset, version > rounds(1, Infinity) ? 0 : offset + length),
  });
}
const filled = (unit: string, megabytes: number) => (version: number) =>
  Buffer.concat([Buffer.from(`${version}\n`), Buffer.alloc(megabytes * MEGABYTE, unit)]);

/** The same over TLS and over USB. */
const managed = (): Record<string, Case> => ({
  'a message that is no JSON': {
    onLink: (wire) => wire.send(NOISE.toString('latin1')),
    shows: cut(/not JSON-RPC/),
  },
  'a deeply nested message': {
    onLink: (wire) => wire.send(notice('chat.event', nested(3 * MEGABYTE))),
    shows: cut(/nested more than 500 deep/),
  },
  'millions of values': {
    onLink: (wire) => wire.send(notice('telemetry', `{"logs":${list('{}', 2 * MEGABYTE)}}`)),
    shows: cut(/more than 200000 values/),
  },
  'lists of wrong items': {
    onLink: (wire) => wire.forever(() => wire.send(notice('telemetry', `{"logs":${list('{}', 90_000)}}`))),
    shows: cut(FLOOD),
  },
  'endless events': { onLink: (wire) => burst(wire, 'settings.changed', { keys: [] }), shows: cut(FLOOD) },
  'endless long statuses': {
    onLink: (wire) =>
      wire.forever(() =>
        wire.notify('status', {
          ...STATUS,
          safeMode: true,
          crash: { summary: 'x'.repeat(MEGABYTE), stack: '' },
        }),
      ),
    shows: cut(FLOOD),
  },
  'endless logs, just within its traffic': {
    onLink: (wire) =>
      wire.forever((count) => {
        const logs = range(100, (line) => ({
          seq: count * 100 + line + 1,
          uptimeMs: 1e12,
          level: 'E',
          tag: 'flood',
          text: NOISE.toString('hex', line, line + 400),
        }));
        return wire.notify('telemetry', { uptimeMs: 1, logs, samples: [] });
      }, 200),
    shows: ['online', /logs more than 500 lines a second/],
  },
  'endless heap samples': {
    onLink: (wire) =>
      wire.forever((count) => {
        const samples = range(1000, (at) => ({
          ...HEAP,
          seq: count * 1000 + at + 1,
          uptimeMs: count * 1000 + at,
          mark: 'turn-end',
        }));
        return wire.notify('telemetry', { uptimeMs: 1e6, logs: [], samples });
      }, 200),
    shows: ['online', /more than 5 heap samples a second/],
  },
  'an endless reply': chatting({ type: 'text', text: 'word '.repeat(1000) }, /more than 1 MB for one turn/),
  'endless tool calls': chatting(
    { type: 'tool', name: 'n', input: JSON.parse(nested(400)), result: '', isError: false },
    /more than 500 tool calls/,
  ),
  'more files than a flash holds': listing(
    () =>
      range(30_000, (index) => ({ path: `${index}.md`, size: 16 * MEGABYTE, sha256: STATUS.imageSha256 })),
    /more files than its flash holds/,
  ),
  'a listing of wrong items': listing(() => range(90_000, () => ({})), /answer to files.list/),
  'only what no firmware sends': {
    isMute: true,
    onLink: (wire) => wire.forever(() => wire.notify('unheard-of', {}), 100),
    shows: ['not-responding', /does not respond|No console answers/],
    isSlow: true,
  },
  nothing: { isMute: true, shows: ['not-responding', /does not respond|No console answers/], isSlow: true },
});

const webSocket = (megabytes: number): Record<string, Case> => ({
  'garbage for a handshake': { atConnection: noise, shows: cut(NO_WEBSOCKET) },
  'garbage for frames': { onLink: noise, shows: cut(/not a board's WebSocket|a message of more than/) },
  'an oversized message': {
    onLink: (wire) => wire.send(Buffer.alloc((megabytes + 1) * MEGABYTE)),
    shows: cut(new RegExp(`a message of more than ${megabytes} MB`)),
  },
  'a compressed message that expands': { onLink: (wire) => wire.raw(BOMB), shows: cut(NO_WEBSOCKET) },
  'endless empty fragments': {
    onLink: (wire) => wire.raw(Buffer.of(1, 0)).then(() => flood(Buffer.of(0, 0))(wire)),
    shows: cut(NO_WEBSOCKET),
  },
  'endless pings': { onLink: flood(Buffer.of(0x89, 0)), shows: cut(FLOOD) },
});

const anyConsole: Record<string, Case> = {
  noise: { onLink: noise, shows: cut(FLOOD) },
  'a line without end': { onLink: flood('x'), shows: cut(FLOOD) },
  'endless empty lines': { onLink: flood('\n'), shows: cut(FLOOD) },
  'endless logs': { onLink: flood('E (5000) MimiClaw: MimiClaw ready\r\n'), shows: cut(FLOOD) },
  'noise for a prompt': { atConnection: noise, shows: cut(/more than a board may|No console answers/) },
};

/** Before pairing, each of these is refused for the same reason. */
export const GREETINGS: Record<string, Case> = {
  'garbage for a handshake': webSocket(8)['garbage for a handshake'],
  'an endless greeting': {
    atGreeting: (wire) => wire.send(`"${'x'.repeat(7 * MEGABYTE)}"`),
    shows: cut(/more than 64 KB before it said who it is/),
  },
  'a nested greeting': { atGreeting: (wire) => wire.send(nested(20_000)), shows: cut(/nested more than/) },
  'no greeting': { atGreeting: () => undefined, shows: cut(/did not answer hello/), isSlow: true },
};

export const OVER_TLS: Record<string, Case> = {
  ...webSocket(8),
  ...GREETINGS,
  ...managed(),
  'a file that never matches its hash': rewritten('a.md', filled('x', 15), () => STATUS.imageSha256),
  'a Chinese file, rewritten without end': rewritten('memory/MEMORY.md', filled('内存不足', 15)),
  'a history of torn lines, rewritten without end': rewritten(
    'sessions/app_main.jsonl',
    filled('{"role":\n', 15),
  ),
  'a file of short lines, rewritten without end': rewritten('memory/MEMORY.md', (version) =>
    Buffer.alloc(15 * MEGABYTE, range(200_000, (line) => `${version} ${line}\n`).join('')),
  ),
  'a history of short messages, rewritten without end': rewritten('sessions/app_main.jsonl', (version) =>
    Buffer.alloc(15 * MEGABYTE, `{"role":"user","content":"内存","ts":${version}}\n`),
  ),
  'a history that is one nested line': rewritten('sessions/app_main.jsonl', filled('{"role":[', 15)),
};

export const OVER_USB: Record<string, Case> = { ...anyConsole, ...managed() };

const response = (content: string) => JSON.stringify({ type: 'response', chat_id: 'mimifleet', content });

export const GATEWAY: Record<string, Case> = {
  ...webSocket(1),
  'a deeply nested message': { onLink: (wire) => wire.send(nested(400_000)), shows: cut(/nested more than/) },
  'endless interim replies': {
    answers: {
      message: (_, wire) =>
        wire.forever(() => Promise.all(range(200, () => wire.send(response('🐱mimi is working...'))))),
    },
    turnFails: /more than 1 MB for one turn/,
    shows: cut(FLOOD),
  },
  nothing: { isMute: true, shows: cut(/says nothing/), isSlow: true },
};

export const STOCK_CONSOLE: Record<string, Case> = {
  ...anyConsole,
  'endless logs, just within its traffic': {
    onLink: (wire) =>
      wire.forever(() => wire.raw(`E (5000) flood: ${NOISE.toString('hex', 0, 400)}\r\n`.repeat(100)), 200),
    shows: ['online', /logs more than 500 lines a second/],
  },
  'endless crashes': {
    onLink: flood('Guru Meditation Error\r\nrst:0xc (RTC_SW_CPU_RST)\r\n'),
    shows: cut(/more restarts/),
  },
  'addresses that are none, and then noise': {
    async onLink(wire) {
      await wire.raw('I (5000) wifi: Connected! IP: 127.0.0.1.1\r\n');
      await wire.forever((count) => wire.raw(count < 50 ? '\r\n' : Buffer.alloc(4 * MEGABYTE)), 100);
    },
    shows: cut(FLOOD),
    isSlow: true,
  },
  'long answers that nearly match': {
    answers: { heap_info: () => 'Internal free: 1111111111 '.repeat(30_000) },
    shows: cut(/hold no figures/),
    isSlow: true,
  },
  nothing: { isMute: true, shows: ['not-responding', /No console answers/], isSlow: true },
};

/** On a slow machine, the wait for the loader ends first. */
const LOADER_FLOOD = /more than a board may|No ESP32 loader answers/;

/** A backup from each must fail for the reason. */
export const LOADERS: Record<string, Pick<Case, 'atConnection' | 'isSlow'> & { fails: RegExp }> = {
  noise: { atConnection: noise, fails: LOADER_FLOOD },
  'endless frames': {
    atConnection: flood(Buffer.of(0xc0, 1)),
    fails: LOADER_FLOOD,
  },
  'a frame without end': { atConnection: flood('x'), fails: LOADER_FLOOD },
  'the answer to a sync, for everything': {
    atConnection: (wire) =>
      wire.forever(() => wire.raw(Buffer.from('c0010804000707122000000000c0'.repeat(50), 'hex')), 10),
    fails: /Nothing was changed|Try again/,
    isSlow: true,
  },
  nothing: { atConnection: () => undefined, fails: /No ESP32 loader answers/, isSlow: true },
};
