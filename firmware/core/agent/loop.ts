import type { TokenUsage } from '../../protocol/records.ts';
import { utf8Length } from '../../protocol/utf8-length.ts';
import type { Board } from '../board/board.ts';
import type { Cancellation } from '../board/cancellation.ts';
import { oneLine } from '../board/text.ts';
import type { CallResult, Opening, Reply, ToolCall } from '../models/conversation.ts';
import { TurnFailure } from '../models/failure.ts';
import { Model, type ModelListener } from '../models/model.ts';
import type { Toolbox } from '../tools/toolbox.ts';
import type { Message, ToolResult, TurnListener } from './agent.ts';
import type { DailyCap } from './daily-cap.ts';
import type { SystemPrompt } from './prompt.ts';

const MAX_MODEL_CALLS = 10;
const MAX_CALLS_PER_REPLY = 24;
/** Of all a turn's tool results, as JSON. */
const MAX_RESULT_BYTES = 64 * 1024;
const LATE_MS = 15 * 60_000;

const UNATTENDED =
  '\n\nThe last message is a scheduled job that is due now, not a new request. Carry it out, and do not schedule it again.';
const CUT_NOTE = "\n\n[Cut off at the model's length limit.]";
const NO_WORDS = '[The model ran its tools and added no reply.]';

export interface Kit {
  board: Board;
  toolbox: Toolbox;
  prompt: SystemPrompt;
  dailyCap: DailyCap;
}

export interface Run {
  message: Message;
  emit: TurnListener;
  cancellation: Cancellation;
  /** Added to as the turn goes. */
  usage: TokenUsage;
}

/** Lets the model call tools until it answers, and gives that answer. */
export async function converse(kit: Kit, run: Run, history: Opening['messages']): Promise<string> {
  const { message, emit, cancellation } = run;
  const opening: Opening = {
    system: kit.prompt.build() + (message.unattended ? UNATTENDED : ''),
    tools: kit.toolbox.describe(),
    messages: [...history, { role: 'user', content: message.text }],
  };
  const model = new Model(kit.board, opening, modelListener(kit, run), cancellation);
  const runCalls = callRunner(kit, run);
  let text = '';
  let fallback = '';
  for (let count = 1; count <= MAX_MODEL_CALLS; count++) {
    if (message.unattended) kit.dailyCap.requireRoom();
    const reply = await model.reply();
    cancellation.throwIfCancelled();
    text += reply.text;
    requireUsable(reply, text);
    if (reply.stop === 'truncated') {
      emit({ type: 'text', text: CUT_NOTE });
      return text + CUT_NOTE;
    }
    if (reply.calls.length > 0) {
      // The last call's tools would act with nobody left to report on them.
      if (count === MAX_MODEL_CALLS) break;
      model.addResults(await runCalls(reply.calls));
      fallback = text.trim() || fallback || NO_WORDS;
      text = '';
    } else if (reply.stop !== 'paused') {
      if (text.trim()) return text;
      if (fallback) return fallback;
      throw new TurnFailure(
        'empty answer',
        'The model gave an empty answer. Try again, or raise llm.maxTokens.',
      );
    }
  }
  throw new TurnFailure(
    'too many model calls',
    `The model had not finished after ${MAX_MODEL_CALLS} calls. Ask for less at a time.`,
  );
}

function requireUsable({ stop, calls, explanation }: Reply, text: string): void {
  if (stop === 'refused') {
    const reason = explanation ? `: "${oneLine(explanation, 300)}"` : '';
    throw new TurnFailure('refusal', `The model declined to answer${reason}. Put the request another way.`);
  }
  if (stop === 'discarded') {
    throw new TurnFailure(
      'malformed tool call',
      'The model made a malformed tool call, which was not run. Try again.',
    );
  }
  if (stop === 'truncated' && (calls.length > 0 || !text.trim())) {
    throw new TurnFailure(
      'length limit',
      'The model reached its length limit before it could answer, and its last tool calls were not run. Raise llm.maxTokens, or clear this conversation.',
    );
  }
}

function modelListener({ board, dailyCap }: Kit, { message, emit, usage }: Run): ModelListener {
  return {
    text: (text) => emit({ type: 'text', text }),
    retry(reason) {
      board.log.warn('agent', `Retrying: ${reason}`);
      emit({ type: 'retry', reason });
    },
    spent({ input, output }, estimate) {
      usage.input += input;
      usage.output += output;
      if (message.unattended) dailyCap.spend(input + output || estimate);
    },
  };
}

/** Runs each reply's calls in order, and keeps track of what the turn has read. */
function callRunner({ board, toolbox }: Kit, run: Run): (calls: ToolCall[]) => Promise<CallResult[]> {
  const { message, emit, cancellation } = run;
  const context = { chat: { channel: message.channel, chatId: message.chatId }, cancellation };
  let room = MAX_RESULT_BYTES;
  let hasWebResults = false;
  return async (calls) => {
    // Calls that come with a search were chosen before its results were read.
    const readWeb = hasWebResults;
    const results: CallResult[] = [];
    for (const [index, { id, name, input }] of calls.entries()) {
      const doubts = { readWeb, late: isLate(board, message) };
      const { text, error }: ToolResult =
        index < MAX_CALLS_PER_REPLY && room > 0
          ? await toolbox.run(name, input, context, doubts)
          : { text: 'Error: not run, as the board has no room for more results. Answer now.', error: 'busy' };
      room -= utf8Length(JSON.stringify(text));
      hasWebResults ||= !error && toolbox.readsWeb(name);
      emit({ type: 'tool', name, input: input ?? null, result: text, isError: error !== null });
      cancellation.throwIfCancelled();
      results.push({ id, text, isError: error !== null });
    }
    return results;
  };
}

/** With no clock, the age of a dated message is unknown, and that counts as late. */
function isLate({ clock }: Board, { sentAt }: Message): boolean {
  const now = clock.now();
  return sentAt !== undefined && (now === 0 || now - sentAt > LATE_MS);
}
