import assert from 'node:assert';
import { UTF8 } from '../../../app/engine/drivers/managed/rpc-connection.ts';
import { parseSkill } from '../../../firmware/core/agent/skills.ts';
import { hostOf } from '../../../firmware/core/board/http.ts';
import { isObject } from '../../../firmware/core/board/json.ts';
import { Utf8Stream } from '../../../firmware/core/board/text.ts';
import { readEvent } from '../../../firmware/core/channels/feishu/event.ts';
import { createFragmentJoiner } from '../../../firmware/core/channels/feishu/fragments.ts';
import { decodeFeishuFrame } from '../../../firmware/core/channels/feishu/frames.ts';
import { refusalOf } from '../../../firmware/core/channels/gateway/admission.ts';
import { toTelegramPieces } from '../../../firmware/core/channels/telegram/markup.ts';
import { LineEditor, MAX_LINE_LENGTH } from '../../../firmware/core/console/line-editor.ts';
import { parseArguments } from '../../../firmware/core/console/words.ts';
import { anthropicConversation } from '../../../firmware/core/models/anthropic.ts';
import { oversizedReply, TurnFailure } from '../../../firmware/core/models/failure.ts';
import { openAiConversation } from '../../../firmware/core/models/openai.ts';
import { providerWords } from '../../../firmware/core/models/provider-error.ts';
import { openReplyBody } from '../../../firmware/core/models/reply-body.ts';
import { readJob } from '../../../firmware/core/schedule/cron-input.ts';
import { writablePath } from '../../../firmware/core/tools/paths.ts';
import { BoardError } from '../../../firmware/protocol/errors.ts';
import { countTasks, findFault } from '../../../firmware/protocol/job.ts';
import { pathProblem } from '../../../firmware/protocol/paths.ts';
import { utcOffset } from '../../../firmware/protocol/posix-tz.ts';
import { parseSessionPath } from '../../../firmware/protocol/sessions.ts';
import { normaliseSettings, SETTING_KEYS } from '../../../firmware/protocol/settings.ts';
import { dueAt, runAfter } from '../../../firmware/protocol/timing.ts';
import { encodeWireFrame } from '../../stand-ins/feishu-frame.ts';
import { CRON } from './samples.ts';
import { inPieces, isA, ofText, parsedOr, type Target } from './target.ts';

const refuses = isA(BoardError);
const NOW = 1_800_000_000;
const ZONE = 'CET-1CEST,M3.5.0,M10.5.0/3';
const zone = (epoch: number) => utcOffset(ZONE, epoch * 1000) * 60;
const chat = { channel: 'app', chatId: 'main' } as const;

const events = (...all: object[]) => all.map((event) => `data: ${JSON.stringify(event)}\n\n`).join('');

const modelReply = (open: typeof openAiConversation, seeds: Target['seeds']): Target => ({
  shape: 'json',
  seeds,
  cost: 2,
  refuses: isA(TurnFailure),
  run(input) {
    const settings = { baseUrl: 'http://127.0.0.1', model: 'm', apiKey: '', maxTokens: 9 };
    const conversation = open(settings, { system: '', tools: [], messages: [] });
    const usage = { input: 0, output: 0 };
    let kept = 0;
    const keep = (length: number) => {
      if (!((kept += length) <= 65_536)) throw oversizedReply('host');
    };
    const body = openReplyBody(conversation.read({ usage, keep, text() {} }), 'host', 'key');
    for (const piece of inPieces(input)) body.push(piece.toString());
    const { text, calls, stop, explanation } = body.end();
    for (const word of [text, stop, explanation, ...calls.flatMap(({ id, name }) => [id, name])])
      assert.equal(typeof word, 'string');
    // The app refuses a turn's end with any other count, and the daily cap adds them up.
    assert(
      Object.values(usage).every((count) => Number.isSafeInteger(count) && count >= 0),
      'A count of tokens is no count',
    );
  },
});

const toolUse = { type: 'tool_use', id: 'c', name: 'n', input: {} };
const toolCall = { index: 0, id: 'c', function: { name: 'n', arguments: '{}' } };
const headers = Object.entries({ type: 'event', message_id: 'm', sum: '2', seq: '1' }).map(
  ([key, value]) => ({ key, value }),
);
const join = createFragmentJoiner();
const gateway = {
  settings: { get: (key) => (key === 'gateway.token' ? 'secret' : 'false') },
  host: { utf8: UTF8, codec: { sha256: (bytes) => Buffer.from(bytes).toString('hex') } },
};

/** The firmware's parsers that need no board. */
export const FIRMWARE: Record<string, Target> = {
  'Anthropic replies (SSE)': modelReply(anthropicConversation, [
    events(
      { type: 'message_start', message: { usage: { input_tokens: 5 } } },
      { type: 'content_block_start', index: 0, content_block: { type: 'text', text: '' } },
      { type: 'content_block_delta', index: 0, delta: { type: 'text_delta', text: 'Hi' } },
      { type: 'content_block_start', index: 1, content_block: toolUse },
      { type: 'content_block_delta', index: 1, delta: { type: 'input_json_delta', partial_json: '{}' } },
      { type: 'message_delta', delta: { stop_reason: 'tool_use' }, usage: { output_tokens: 2 } },
      { type: 'message_stop' },
    ),
    {
      content: [{ type: 'text', text: 'Hi' }, toolUse],
      stop_reason: 'refusal',
      stop_details: { explanation: 'no' },
      usage: { input_tokens: 1 },
    },
  ]),
  'OpenAI replies (SSE)': modelReply(openAiConversation, [
    `${events(
      {
        choices: [
          {
            delta: { content: 'Hi', reasoning_content: 'hm', reasoning_details: [{ type: 't', text: 'a' }] },
          },
        ],
      },
      { choices: [{ delta: { tool_calls: [toolCall] }, finish_reason: 'tool_calls' }] },
      { usage: { prompt_tokens: 5, completion_tokens: 2 } },
    )}data: [DONE]\n\n`,
    {
      choices: [
        { message: { content: [{ type: 'text', text: 'Hi' }], refusal: 'no', tool_calls: [toolCall] } },
      ],
    },
    events({ error: { type: 'overloaded', message: 'busy' } }),
  ]),
  'HTTP error bodies': {
    shape: 'json',
    seeds: [{ error: { message: 'bad key' } }, '<h1>Bad gateway</h1>'],
    run: (input) => providerWords(input.toString(), 'key'),
  },
  'hosts of URLs': ofText(['https://me@example.test:8443/v1?x#y'], hostOf),
  'UTF-8 streams': {
    shape: 'stream',
    seeds: ['aé中😀'.repeat(9)],
    run(input) {
      const stream = new Utf8Stream({ ...UTF8, decode: (bytes) => Buffer.from(bytes).toString() });
      assert.equal(
        [...inPieces(input)].map((piece) => stream.push(piece)).join('') + stream.end(),
        input.toString(),
      );
    },
  },
  'gateway tokens': ofText(['/?a=1&token=se%63re', 'Bearer abc'], (text) =>
    refusalOf(gateway as never, { target: text, authorization: text, origin: text }),
  ),
  'Feishu protobuf': {
    shape: 'stream',
    seeds: [
      encodeWireFrame({
        SeqID: '18446744073709551615',
        LogID: '2',
        service: 3,
        method: 1,
        headers,
        payload: Buffer.from('{}'),
      }),
    ],
    run(input) {
      const frame = decodeFeishuFrame(input, UTF8);
      decodeFeishuFrame(frame.acknowledgement(), UTF8);
      join(frame);
    },
    refuses: ({ message }) => /^(The frame has a broken|A fragment is|An event is over)/.test(message),
  },
  'Feishu events': {
    shape: 'json',
    seeds: [
      {
        header: { event_type: 'im.message.receive_v1' },
        event: {
          sender: { sender_id: { open_id: 'ou_a' }, sender_type: 'user' },
          message: {
            message_id: 'm',
            create_time: '1',
            chat_id: 'oc_a',
            chat_type: 'group',
            message_type: 'text',
            content: '{"text":"@_user_1 hi @_user_2"}',
            mentions: [{ key: '@_user_2', name: 'B' }],
          },
        },
      },
    ],
    run(input) {
      const { id = '', chatId = '', senderId = '' } = readEvent(input.toString()) ?? {};
      for (const word of [id, chatId, senderId]) assert.equal(typeof word, 'string');
    },
  },
  'Telegram markup': ofText(
    [
      '# Title\n- **bold *in* it** _i_ ~~s~~ ***b*** `c` [l](https://a.test/(x)) https://b.test\n```js\n<a>\n```\n',
    ],
    (text) => {
      for (const { html, plain } of toTelegramPieces(text)) {
        assert(plain.length <= 4096);
        assert(!/[<>]/.test(html.replace(/<\/?(b|i|s|code|pre|a)( href="[^"<>]*")?>/g, '')));
      }
    },
    { maxBytes: 65_536, cost: 2 },
  ),
  'console keys': {
    shape: 'text',
    seeds: ['help\r\nset_wifi a\tb\x7f\x1b[A\x15😀\b\x03@mimi:Te30=:4;\n'],
    run(input) {
      const line = (text: string | null) => assert((text ?? '').length <= MAX_LINE_LENGTH);
      const editor = new LineEditor({ echo() {}, isSecret: () => false, line, frame() {}, interrupt() {} });
      for (const piece of inPieces(input)) editor.push(piece.toString());
    },
    cost: 2,
  },
  'console words': ofText(
    ['-- "a \\" b" c\\ d'],
    (text) => parseArguments('c', { args: '<a> [b]' } as never, text),
    { refuses, maxBytes: MAX_LINE_LENGTH },
  ),
  'cron jobs': {
    shape: 'json',
    seeds: CRON.jobs,
    run(input) {
      const job = parsedOr(input, null);
      const due = findFault(job) ? null : dueAt(job, NOW, zone);
      if (due !== null && due <= NOW && job.kind === 'every') assert(runAfter(job, due, NOW, zone) > NOW);
    },
  },
  cron_add: {
    shape: 'json',
    seeds: [
      {
        name: 'a',
        message: 'b',
        schedule_type: 'every',
        interval_s: 86_400,
        local_time: '08:00',
        channel: 'telegram',
        chat_id: 5,
      },
      {
        name: 'a',
        message: 'b',
        schedule_type: 'at',
        local_time: '2030-02-28 08:00',
        delay_s: 0,
        delete_after_run: true,
      },
    ],
    run(input) {
      const given = parsedOr(input, {});
      if (isObject(given)) assert.equal(findFault({ id: 'a', ...readJob(given, chat, NOW, zone) }), null);
    },
    refuses,
  },
  'POSIX zones': ofText(
    [ZONE, '<+0330>-3:30<+0430>,J79/24,263/-1'],
    (text) => assert(Number.isInteger(utcOffset(text, NOW * 1000))),
    { maxBytes: 4000 },
  ),
  'setting values': ofText(
    ['https://a.test:8443/v1/', '1-18, 21', ZONE, '123:abc', '-100, ou_a', '４０９６', 'openai'],
    (text) => {
      for (const key of SETTING_KEYS) {
        try {
          normaliseSettings({ [key]: text });
        } catch (error) {
          if (!refuses(error)) throw error;
        }
      }
    },
    { cost: 4 },
  ),
  paths: ofText(
    ['/spiffs/memory/a.md', './sessions/tg_-5.jsonl'],
    (text) => [pathProblem(text), parseSessionPath(text), writablePath(text, chat)],
    { refuses },
  ),
  skills: ofText(
    ['---\nname: A\ndescription: >\n  b\n  c\n---\n# T\n\nText\n'],
    (text) => parseSkill('skills/a.md', text),
    { maxBytes: 1024 },
  ),
  'HEARTBEAT.md': ofText(['# Tasks\n- [x] done\r\n- [ ] open\n'], countTasks),
};
