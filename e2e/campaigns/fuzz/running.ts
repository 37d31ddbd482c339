import assert from 'node:assert';
import { on, once } from 'node:events';
import { createServer } from 'node:http';
import { connect } from 'node:net';
import { deflateRawSync } from 'node:zlib';
import { WebSocket } from 'ws';
import { UTF8 } from '../../../app/engine/drivers/managed/rpc-connection.ts';
import { startVirtualBoard } from '../../../app/simulator/board.ts';
import { buildAppImage } from '../../../app/formats/app-image.ts';
import { decodeFrame, encodeFrame } from '../../../firmware/protocol/frames.ts';
import { writeFleetDescriptor } from '../../../firmware/protocol/image.ts';
import { CRON, SESSION, STATUS } from './samples.ts';
import type { Target } from './target.ts';

/** Stands for the model, the search service and Telegram, and gives each what is under test. */
const service = { answer: Buffer.of(), polled: () => {} };
const server = createServer((request, response) => {
  request.resume();
  if (request.url.endsWith('/getUpdates')) service.polled();
  const reply = '{"content":[{"type":"text","text":"Hi"}],"stop_reason":"end_turn"}';
  response.end(request.url.endsWith('/messages') ? reply : service.answer);
});
await once(server.listen(0, '127.0.0.1'), 'listening');
const url = `http://127.0.0.1:${server.address().port}`;
const SETTINGS = {
  'llm.baseUrl': url,
  'search.tavilyUrl': url,
  'search.tavilyKey': 'key',
  'telegram.baseUrl': url,
  'telegram.allow': '5',
  'gateway.open': 'true',
};

async function open(address: string) {
  const socket = new WebSocket(address, { rejectUnauthorized: false });
  const messages = on(socket, 'message', { close: ['close'] });
  await once(socket, 'open');
  const next = async () => (await messages.next()).value ?? assert.fail('The board hung up');
  return { socket, next };
}

/** A light virtual board, with a connection to each of its three doors. */
async function startRig() {
  const board = await startVirtualBoard({ light: true, pairable: true });
  const management = await open(`wss://${board.host}:${board.port}/`);
  /** Sends the frame, and reads up to the answer to a call that follows it. */
  const send = async (frame: string | Uint8Array) => {
    management.socket.send(frame);
    management.socket.send('{"jsonrpc":"2.0","id":"end","method":"hello"}');
    for (;;) {
      const [data, binary] = await management.next();
      const { id, error } = decodeFrame(binary ? data : data.toString(), UTF8).message;
      assert.notEqual(error?.code, -32603, error?.message);
      if (id === 'end') return;
    }
  };
  const call = (method: string, params: object, attachment?: Uint8Array) =>
    send(encodeFrame({ jsonrpc: '2.0', id: 1, method, params }, attachment, UTF8));
  await call('pair', { name: 'fuzz' });
  await call('settings.set', { values: SETTINGS });
  const gateway = await open(`ws://${board.host}:${board.gatewayPort}/`);
  const { hostname, port } = new URL(board.serial);
  const usb = connect({ host: hostname, port: Number(port), noDelay: true }).on('error', () => {});
  const printed = on(usb, 'data');
  /** Types the keys, and reads up to the refusal of a command that follows them. */
  const type = async (keys: string | Buffer) => {
    const end = '\rheap_info end\r';
    usb.write(Buffer.concat([Buffer.from(keys), Buffer.from(end)]));
    for (let text = ''; !text.includes('heap_info: unexpected argument "end"');) {
      text = text.slice(-64) + (await printed.next()).value;
      if (text.includes('Busy:')) usb.write(`\x03${end}`);
    }
  };
  return { board, send, call, gateway, type, uses: 0 };
}

type Rig = Awaited<ReturnType<typeof startRig>>;
let rig: Rig | undefined;

/** The firmware logs an exception that nobody expected with its place, and the host logs a crash. */
const onBoard = (
  target: Omit<Target, 'run'>,
  use: (rig: Rig, input: Buffer) => Promise<unknown>,
  uses = 50,
): Target => ({
  maxBytes: 90_000,
  cost: 6,
  ...target,
  async run(input) {
    rig ??= await startRig();
    const { board } = rig;
    let isSound = false;
    try {
      await use(rig, input);
      await board.advance(0);
      const faults = board
        .logs()
        .filter(({ text }) =>
          /TypeError|RangeError| at \S+ \(| is not (a function|iterable)|Cannot (read|convert|destructure)|call stack|crash/i.test(
            text,
          ),
        );
      assert.equal(faults[0]?.text, undefined);
      isSound = true;
    } finally {
      if (!isSound || (rig.uses += 1 / uses) >= 1) await stopRig();
    }
  },
});

export async function stopRig() {
  await rig?.board.close();
  rig = undefined;
}

const ours = writeFleetDescriptor({ protocol: 1, virtualOnly: true }, Buffer.from('1')).subarray(0, 64);
const image = buildAppImage({ project: 'mimiclaw-fleet', version: '2', afterDescriptor: ours });
const sha256 = STATUS.imageSha256;
const CALLS = Object.entries({
  auth: { credential: 'x' },
  subscribe: { afterLog: 0, afterSample: 0, now: 1_800_000_000_000 },
  'files.list': { digest: sha256 },
  'files.changes': { since: 'a:1' },
  'files.read': { path: 'config/SOUL.md', offset: 0, length: 9, since: null },
  'files.write': { path: 'a.md', offset: 0, size: 0, sha256, baseSha256: null },
  'files.remove': { path: 'a.md', baseSha256: sha256 },
  'files.synced': { files: [{ path: 'sessions/app_main.jsonl', size: 1, sha256 }] },
  'settings.set': { values: { timezone: 'CST-8' }, base: { timezone: 'r' } },
  'gpio.configure': { pin: 4, label: 'Lamp', pull: 'up', atBoot: 1 },
  'gpio.pulse': { pin: 4, level: 1, ms: 10 },
  'chat.send': { turnId: 't', chatId: 'main', text: 'Hi' },
  'inbox.answer': { id: 'a', approve: true },
  'update.begin': { size: 4096, sha256 },
  'update.hashes': { slot: 'spare', first: 0, count: 2 },
  'update.write': { offset: 0, length: 4096, from: 'running' },
}).map(([method, params]) => ({ jsonrpc: '2.0', id: 1, method, params }));

const fileAtBoot = (path: string, seeds: Target['seeds']) =>
  onBoard(
    { shape: 'json', seeds, cost: 25 },
    async ({ board }, input) => {
      for (const [name, data] of Object.entries({ [path]: input, 'a.md': 'abc', '.~1': 'draft' }))
        board.files.put(name, data);
      await board.reset();
      await board.advance(61_000);
    },
    1,
  );

/** The parsers that are reached only through a running board. */
export const RUNNING: Record<string, Target> = {
  'management calls': onBoard({ shape: 'json', seeds: CALLS, cost: 4 }, ({ send }, input) =>
    send(input.toString()),
  ),
  'update stream': onBoard(
    { shape: 'fields', seeds: [image, deflateRawSync(image)] },
    async ({ call }, input) => {
      await call('update.begin', { size: image.length, sha256 });
      for (const attachment of [input, deflateRawSync(input)])
        await call('update.write', { offset: 0, length: image.length, from: 'attachment' }, attachment);
      await call('update.finish', {});
    },
  ),
  'gateway frames': onBoard(
    { shape: 'json', seeds: [{ type: 'message', content: 'Hi', chat_id: 'a' }] },
    async ({ gateway }, input) => {
      gateway.socket.send(input.toString());
      gateway.socket.send('{"type":"message","chat_id":"end"}');
      for (let answer; answer?.chat_id !== 'end';) {
        answer = JSON.parse((await gateway.next())[0]);
        assert.notEqual(answer.error, 'internal', answer.content);
      }
    },
  ),
  'console commands': onBoard(
    {
      shape: 'text',
      maxBytes: 20_000,
      seeds: [
        'memory_write "a b"',
        'skill_search weather',
        'session_clear 12',
        'set_model x',
        'tool_exec edit_file {"path":"/spiffs/config/SOUL.md","old_string":"a","new_string":"b"}',
        'tool_exec gpio_write {"pin":4,"state":1}',
        'tool_exec read_file {"path":"config/USER.md","offset":3}',
      ],
    },
    ({ type }, input) => type(input),
  ),
  'search results and model lists': onBoard(
    {
      shape: 'json',
      seeds: [{ results: [{ title: 't', url: 'u', content: 'c' }], data: [{ id: 'model' }] }],
    },
    async ({ type, call }, input) => {
      service.answer = input;
      await call('models.list', {});
      await type('web_search tea');
    },
  ),
  'Telegram updates': onBoard(
    {
      shape: 'json',
      cost: 10,
      seeds: [
        {
          ok: true,
          result: [
            {
              update_id: 1,
              message: {
                date: 1_800_000_000,
                text: 'Hi',
                chat: { id: 5, type: 'private' },
                from: { id: 5, first_name: 'A' },
              },
            },
          ],
        },
        { ok: false, error_code: 429, description: 'Later', parameters: { retry_after: 1 } },
      ],
    },
    async ({ call, board }, input) => {
      const polled = Promise.withResolvers<null>();
      service.answer = input;
      service.polled = () => polled.resolve(null);
      const logged = board.logs().length;
      await call('settings.set', { values: { 'telegram.token': '1:a' } });
      await polled.promise;
      while (
        !board
          .logs()
          .slice(logged)
          .some(({ tag }) => tag === 'telegram')
      )
        await call('heap', {});
      await call('settings.set', { values: { 'telegram.token': '' } });
    },
  ),
  'cron.json on a board': fileAtBoot('cron.json', [CRON]),
  'the journal': fileAtBoot('.~journal', [
    '{"path":"a.md","at":3,"length":2}\nde',
    '{"path":"b.md","draft":".~1","length":0}\n',
  ]),
  'histories on a board': onBoard(
    { shape: 'json', seeds: [SESSION], cost: 10 },
    async ({ call, gateway }, input) => {
      const hash = Buffer.from(await crypto.subtle.digest('SHA-256', input.subarray(0, 65_536))).toString(
        'hex',
      );
      const data = input.subarray(0, 65_536);
      await call(
        'files.write',
        { path: 'sessions/tg_old.jsonl', offset: 0, size: data.length, sha256: hash },
        data,
      );
      gateway.socket.send('{"type":"message","content":"Hi","chat_id":"old"}');
      await gateway.next();
      assert.equal(JSON.parse((await gateway.next())[0]).content, 'Hi');
    },
  ),
};
