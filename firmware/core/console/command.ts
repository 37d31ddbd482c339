import type { Agent } from '../agent/agent.ts';
import type { Board } from '../board/board.ts';
import type { Cancellation } from '../board/cancellation.ts';
import type { Channels } from '../channels/start.ts';
import type { Pairings } from '../management/pairings.ts';
import type { Schedule } from '../schedule/start.ts';

/** The parts of the firmware that do not run in safe mode. */
export interface AgentParts {
  agent: Agent;
  channels: Channels;
  schedule: Schedule;
}

export interface CommandContext {
  board: Board;
  pairings: Pairings;
  /** Throws in safe mode. */
  parts: () => AgentParts;
  /** Prints a line before the command has ended. */
  print: (text: string) => void;
  /** Ctrl-C. */
  cancellation: Cancellation;
}

export interface Command {
  /** As `help` shows them: `<needed> [optional]`. */
  args?: string;
  /** The one argument is the rest of the line, and needs no quotes. */
  freeText?: true;
  /** The argument at this index, and all after it, are never echoed. */
  secretFrom?: number;
  help: string;
  /** Gives its output. Fails by throwing a `BoardError`, whose message is the output. */
  run(context: CommandContext, ...args: string[]): string | Promise<string>;
}

export type Commands = Readonly<Record<string, Command>>;
