import type { BoardErrorKind } from '../../protocol/errors.ts';
import type { TurnEvent } from '../../protocol/records.ts';
import type { Channel } from '../../protocol/sessions.ts';
import type { Cancellation } from '../board/cancellation.ts';

/** What the channels, the schedule and the console may ask of the agent. One turn runs at a time. */
export interface Agent {
  /**
   * Queues a turn. Once `accepted`, the message is on flash, so its sender may be acknowledged, and the
   * listener hears, never from within this call, events that end in one `TurnOutcome`. It hears nothing
   * after `busy` (the queue is full) or `duplicate` (this `turnId` was accepted lately).
   *
   * Throws a `BoardError` fit to show if the text is empty or too long, or if the flash cannot take it.
   */
  submit(message: Message, listener: TurnListener): 'accepted' | 'busy' | 'duplicate';
  /** Ends a running or queued turn with `stopped`. Harmless if there is none. */
  stop(turnId: string): void;
  /**
   * Says who hears of a channel's turns from before a reboot; call it while starting up. A turn that was
   * cut off ends in `failed`, is noted in the inbox and is never rerun. One that was still queued runs,
   * and one whose reply was stored as the power went ends in `done`, perhaps for the second time.
   */
  resume(channel: Channel, listenerFor: (message: Message) => TurnListener): void;

  addTool(tool: Tool): void;
  /** Runs a tool as the owner, so nothing needs confirming. Never rejects. */
  runTool(name: string, input: unknown): Promise<ToolResult>;

  sessions: {
    list(): (Chat & { path: string })[];
    /** False if the chat has no history. */
    clear(chat: Chat): boolean;
  };
  skills(): Skill[];
}

export interface Chat {
  channel: Channel;
  chatId: string;
}

export interface Message extends Chat {
  /** Random if omitted. Derive it from the source's own id, and a message delivered twice runs once. */
  turnId?: string;
  text: string;
  /** Nobody asked for this turn just now (a job, the heartbeat), so the daily token cap applies. */
  unattended?: boolean;
  /** When it was sent or due, in epoch milliseconds. Over 15 minutes later it sets no pin unconfirmed. */
  sentAt?: number;
}

export type TurnListener = (event: TurnEvent) => void;

export type ToolInput = Record<string, unknown>;

export interface Tool {
  name: string;
  description: string;
  /** The JSON Schema of each field. The tool checks its own input. */
  fields: Record<string, { type: 'string' | 'integer' | 'boolean'; description: string; enum?: string[] }>;
  required: string[];
  /** Its results are written by strangers. */
  readsWeb?: true;
  /**
   * What this call would change, as in `add the job "water"`, if it is something that a turn which has read
   * web results may do only once the owner confirms; else null. It may throw as `run` does.
   */
  guarded?(input: ToolInput, context: ToolContext): string | null;
  /** Whether the call acts on another chat, in which case `guarded` applies whatever the turn has read. */
  intrudes?(input: ToolInput, context: ToolContext): boolean;
  /** The same as `guarded`, for a turn that is over 15 minutes late. */
  guardedWhenLate?(input: ToolInput): string;
  /** Fails by throwing a `BoardError`; the model and the console see `Error: ` and its message. */
  run(input: ToolInput, context: ToolContext): string | Promise<string>;
}

export interface ToolContext {
  /** The turn's chat, or null when the owner runs the tool directly. */
  chat: Chat | null;
  /** Cancelled when the turn is stopped. */
  cancellation?: Cancellation;
}

export interface ToolResult {
  text: string;
  error: BoardErrorKind | null;
}

export interface Skill {
  /** Relative to the mount point. */
  path: string;
  title: string;
  description: string;
}
