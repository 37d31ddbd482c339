import { BoardError } from '../../protocol/errors.ts';
import { utf8Length } from '../../protocol/utf8-length.ts';
import type { Tool, ToolContext, ToolInput, ToolResult } from '../agent/agent.ts';
import type { Board } from '../board/board.ts';
import { CancelledError } from '../board/cancellation.ts';
import { isObject } from '../board/json.ts';
import { cutUtf8, oneLine } from '../board/text.ts';
import type { Opening } from '../models/conversation.ts';

const MAX_RESULT_BYTES = 8191;
const CUT_MARK = '\n[cut]';
/** The inbox shows no more, and nobody should approve what they cannot read. */
const MAX_CHANGE_BYTES = 1800;

/** What makes a turn's changes wait for the owner. */
export interface Doubts {
  readWeb: boolean;
  late: boolean;
}

export class Toolbox {
  readonly #board: Board;
  readonly #tools = new Map<string, Tool>();

  constructor(board: Board) {
    this.#board = board;
  }

  add(tool: Tool): void {
    this.#tools.set(tool.name, tool);
  }

  readsWeb(name: string): boolean {
    return this.#tools.get(name)?.readsWeb ?? false;
  }

  describe(): Opening['tools'] {
    return [...this.#tools.values()].map(({ name, description, fields, required }) => ({
      name,
      description,
      schema: { type: 'object', properties: fields, required },
    }));
  }

  /** Never rejects. */
  async run(name: string, input: unknown, context: ToolContext, doubts?: Doubts): Promise<ToolResult> {
    const { host, log } = this.#board;
    const startMs = host.system.uptimeMs();
    const tool = this.#tools.get(name);
    let result: ToolResult;
    try {
      if (!tool) throw new BoardError('not-found', `unknown tool '${oneLine(name, 64)}'`);
      if (!isObject(input)) throw new BoardError('invalid', 'invalid JSON input');
      if (doubts) this.#holdIfInDoubt(tool, input, context, doubts);
      result = { text: await tool.run(input, context), error: null };
    } catch (error) {
      const { kind, message } = this.#explain(error);
      result = { text: `Error: ${message}`, error: kind };
    }
    const elapsedMs = Math.round(host.system.uptimeMs() - startMs);
    log.info('agent', `Tool ${tool?.name ?? '(unknown)'}: ${result.error ?? 'ok'} in ${elapsedMs} ms`);
    if (utf8Length(result.text) <= MAX_RESULT_BYTES) return result;
    return { ...result, text: cutUtf8(result.text, MAX_RESULT_BYTES - CUT_MARK.length) + CUT_MARK };
  }

  #explain(error: unknown): BoardError {
    if (error instanceof BoardError) return error;
    if (error instanceof CancelledError) return new BoardError('unavailable', 'the turn was stopped');
    this.#board.log.fault('agent', error);
    return new BoardError('internal', "the tool failed; the board's log says why");
  }

  /** Throws if the call must wait, having put it to the owner. */
  #holdIfInDoubt(tool: Tool, input: ToolInput, { chat }: ToolContext, doubts: Doubts): void {
    const lateChange = doubts.late ? tool.guardedWhenLate?.(input) : null;
    const isDoubted = doubts.readWeb || tool.intrudes?.(input, { chat });
    const change = lateChange ?? (isDoubted ? tool.guarded?.(input, { chat }) : null);
    if (!change) return;
    const doubt = doubts.readWeb ? 'has read web results' : 'reaches into another chat';
    const reason = lateChange ? 'may be over 15 minutes late' : doubt;
    if (utf8Length(change) > MAX_CHANGE_BYTES) {
      throw new BoardError(
        'invalid',
        `not done: this turn ${reason}, and the change is too long to put to the owner. Ask them to request it in a new message.`,
      );
    }
    const { inbox, log } = this.#board;
    const text = `A turn (${chat?.channel ?? ''}) that ${reason} wants to ${change}`;
    const carryOut = async (): Promise<void> => {
      const result = await this.run(tool.name, input, { chat });
      if (result.error) inbox.notice(`The ${tool.name} that you approved failed. ${result.text}`);
    };
    inbox.ask({
      kind: 'confirmation',
      key: `${chat?.chatId ?? ''} ${text}`,
      text,
      onAnswer: (approved) => {
        if (approved) log.background('agent', carryOut());
      },
    });
    throw new BoardError(
      'busy',
      `not done yet: this turn ${reason}, so the owner must confirm it in the Mimi Fleet inbox. It will run once they do. Tell them, and do not try again.`,
    );
  }
}
