import assert from 'node:assert';
import { EventEmitter } from 'node:events';
import packet from 'dns-packet';
import { FleetError } from '../../../app/api/errors.ts';
import { crashSignature } from '../../../app/engine/crashes/signature.ts';
import { SERVICE_NAME, ServiceRecords } from '../../../app/engine/discovery/service-records.ts';
import { RpcConnection, UTF8 } from '../../../app/engine/drivers/managed/rpc-connection.ts';
import { RESULTS } from '../../../app/engine/drivers/managed/schemas.ts';
import { CODEC } from '../../../app/engine/drivers/managed/usb-link.ts';
import { ConsoleSplitter } from '../../../app/engine/drivers/serial/console-text.ts';
import { BoardConsole } from '../../../app/engine/drivers/serial/console.ts';
import { StockFiles } from '../../../app/engine/drivers/stock/files.ts';
import { contentOf } from '../../../app/engine/drivers/stock/gateway-link.ts';
import { StockPins } from '../../../app/engine/drivers/stock/pins.ts';
import { readSettings } from '../../../app/engine/drivers/stock/settings.ts';
import { StockShell } from '../../../app/engine/drivers/stock/shell.ts';
import { readHeap, StockTelemetry } from '../../../app/engine/drivers/stock/telemetry.ts';
import { masked } from '../../../app/engine/telemetry/masking.ts';
import { decodeConsoleFrame, encodeConsoleFrame } from '../../../firmware/protocol/console-frames.ts';
import { encodeFrame } from '../../../firmware/protocol/frames.ts';
import { HEAP, STATUS } from './samples.ts';
import { inPieces, isA, ofText, parsedOr, type Target } from './target.ts';

const FILE = { path: 'a.md', size: 1, sha256: STATUS.imageSha256 };
const NOTIFICATIONS = Object.entries({
  status: STATUS,
  telemetry: {
    uptimeMs: 9,
    logs: [{ seq: 1, uptimeMs: 2, level: 'I', tag: 'wifi', text: 'up' }],
    samples: [{ ...HEAP, seq: 1, uptimeMs: 2, mark: 'turn-end' }],
  },
  'chat.event': {
    turnId: 't',
    event: { type: 'tool', name: 'n', input: { a: 1 }, result: '', isError: false },
  },
  'files.changed': { paths: ['a'] },
  'gpio.changed': { pin: 4, mode: 'output', level: 1, blocked: null },
}).map(([method, params]) => ({ jsonrpc: '2.0' as const, method, params }));

async function receive(frame: string | Buffer) {
  const connection = new RpcConnection({ send() {}, close() {} });
  // Whatever is passed on must survive the way to the database and to a window.
  for (const { method } of NOTIFICATIONS)
    connection.events.on(method as never, (news) => JSON.stringify(structuredClone(news)));
  const answer = connection.call('status', {});
  connection.receive(frame);
  connection.close();
  await answer.catch((error) => assert(error instanceof FleetError));
}

/** A stock console that gives the same output for any command. */
const shellSaying = (output: Buffer, ...commands: string[]) =>
  new StockShell({ run: async () => [{ raw: output.toString('latin1') }] } as never, new Set(commands));
const stockOutput = (seeds: string[], run: (output: Buffer) => unknown): Target => ({
  shape: 'text',
  seeds,
  run,
  refuses: isA(FleetError),
});

const CONSOLE = `help\r\nI (120) wifi: Connected\r\n\x1b[0;31mE (130) llm: bad\x1b[0m\r\nrst:0x1 (POWERON)\r\n\x1b[5n\r\nGuru Meditation Error\r\n${encodeConsoleFrame('{}', CODEC)}\x1b[6n\0\r\nmimi>  `;

async function runOnConsole(input: Buffer) {
  const events = new EventEmitter();
  const console = new BoardConsole({
    events,
    closed: false,
    write: async () => {},
    close: async () => {},
  } as never);
  const telemetry = new StockTelemetry(
    () => {},
    () => {},
  );
  console.events
    .on('log', (log, inContent) => telemetry.log(log, inContent))
    .on('stray', (line) => telemetry.stray(line));
  const output = console.run('help', { showsContent: input.length % 2 === 0 });
  await new Promise(setImmediate);
  events.emit('data', Buffer.from('\r\nmimi>  '));
  await new Promise(setImmediate);
  for (const piece of inPieces(input)) events.emit('data', piece);
  events.emit('close');
  await output;
}

const instance = `mimi.${SERVICE_NAME}`;
const ANNOUNCEMENT = packet.encode({
  type: 'response',
  answers: [
    { type: 'PTR', name: SERVICE_NAME, data: instance },
    { type: 'SRV', name: instance, data: { target: 'mimi.local', port: 18790 } },
    { type: 'TXT', name: instance, data: ['id=020000000001', 'version=1.0', 'virtual=1'] },
    { type: 'A', name: 'mimi.local', data: '127.0.0.1' },
  ],
});
const records = new ServiceRecords();

function takeRecords(input: Buffer) {
  let answers;
  try {
    ({ answers } = packet.decode(input));
  } catch {
    // As multicast-dns does.
    return;
  }
  const { sightings, questions } = records.take(answers);
  assert(sightings.length <= 64 * answers.length);
  packet.encode({ questions });
}

/** What the engine reads from boards. */
export const BOARDS: Record<string, Target> = {
  'management messages': {
    shape: 'json',
    seeds: [
      ...NOTIFICATIONS,
      { jsonrpc: '2.0', id: 1, result: STATUS },
      { jsonrpc: '2.0', id: 1, error: { code: -32003, message: 'no' } },
    ],
    run: (input) => receive(input.toString()),
  },
  'management binary frames': {
    shape: 'stream',
    seeds: [encodeFrame({ jsonrpc: '2.0', id: 1, result: {} }, Buffer.from('data'), UTF8)],
    run: receive,
  },
  'management answers': {
    shape: 'json',
    cost: 4,
    seeds: [
      STATUS,
      {
        files: [FILE],
        written: [FILE],
        grown: [FILE],
        removed: ['b'],
        usage: { totalBytes: 9, usedBytes: 1 },
        cursor: 'c',
      },
      {
        settings: [{ key: 'k', value: 'v', secret: false, isDefault: true }],
        checks: [{ step: 'wifi', outcome: 'passed', cause: null, detail: '' }],
      },
    ],
    run(input) {
      const answer = parsedOr(input, {});
      for (const schema of Object.values(RESULTS)) schema.safeParse(answer);
    },
  },
  'USB frames': ofText(
    ['{"id":1}', Buffer.of(1, 2, 3, 4)].map((frame) => `mimi>  ${encodeConsoleFrame(frame, CODEC)}`),
    (line) => decodeConsoleFrame(line, CODEC),
  ),
  'console lines': {
    shape: 'text',
    seeds: [CONSOLE],
    run(input) {
      const splitter = new ConsoleSplitter();
      const pieces = [...inPieces(input)].flatMap((piece) => splitter.push(piece));
      assert.equal(pieces.map(({ raw }) => raw).join('') + splitter.unfinished, input.toString('latin1'));
    },
  },
  'console exchanges and stock logs': {
    shape: 'text',
    seeds: [CONSOLE],
    cost: 2,
    run: runOnConsole,
    refuses: isA(FleetError),
  },
  'stock heap': stockOutput(
    [
      'Internal free: 81234 bytes\nPSRAM free:    8123456 bytes\n',
      'no\nCommand returned non-zero error code: 0x1 (ERROR)\n',
    ],
    async (output) => assert(Object.values(await readHeap(shellSaying(output))).every(Number.isSafeInteger)),
  ),
  'stock settings': stockOutput(
    [
      `=== Current Configuration ===\n  WiFi SSID     : Workshop  [NVS]\n  API Key       : sk-a****  [build]\n  Model         : (empty)  [not set]\n${'='.repeat(29)}\n`,
    ],
    (output) => readSettings(shellSaying(output)),
  ),
  'stock pins': stockOutput(
    ['tool_exec status: ESP_OK\nPin 4 = HIGH\n', 'tool_exec status: ESP_FAIL\nError: no\n'],
    (output) => new StockPins(shellSaying(output)).set(4, null),
  ),
  'stock files': {
    ...stockOutput(
      [
        'tool_exec status: ESP_OK\n/spiffs/memory/MEMORY.md\n/spiffs/skills/a.md\n\n',
        `=== MEMORY.md ===\n# Notes\n\n${'='.repeat(17)}\n`,
      ],
      async (output) => {
        await new StockFiles(shellSaying(output)).list();
        await new StockFiles(shellSaying(output, 'tool_exec', 'skill_show')).list();
      },
    ),
    cost: 4,
  },
  'stock gateway': {
    shape: 'json',
    seeds: [{ type: 'response', content: 'Hello', chat_id: 'mimifleet' }],
    run: (input) => contentOf(input.toString()),
  },
  'mDNS records': { shape: 'stream', seeds: [ANNOUNCEMENT], maxBytes: 65_000, run: takeRecords },
  'secrets in logs': ofText(
    [
      'key sk-ant-0123456789abcdefgh bot123456789:ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghi eyJabcdefgh.abcdefgh.x',
      'Authorization: Bearer abcdefgh12 http://me:pw@host/?key=1 password="a\\"b" token: x set_wifi a b',
    ],
    masked,
    { maxBytes: 16_000 },
  ),
  'crash summaries': ofText(['LoadProhibited at 0x4200a1 12\n0x4201:0x3fca'], (text) =>
    crashSignature('crash', text, [{ text, source: null }]),
  ),
};
