import type { TurnEvent } from '../../../firmware/protocol/records.ts';
import type { Turn } from '../../api/chat-records.ts';

/** Far more than a model can say in one turn. A board that goes on past them fails the turn. */
const MAX_TURN_LENGTH = 1 << 20;
const MAX_TOOL_CALLS = 500;

/** A turn as it is being heard. `settled` is the length of the reply that no retry can take back. */
export interface TurnProgress {
  turn: Turn;
  settled: number;
  /** The length of all its events so far. */
  heard: number;
}

/** How the turn has gone on for too long, or null if it has not. */
export function excessOf({ turn, heard }: TurnProgress): string | null {
  if (heard > MAX_TURN_LENGTH)
    return `It sent more than ${MAX_TURN_LENGTH / 1024 ** 2} MB for one turn of a chat.`;
  return turn.tools.length > MAX_TOOL_CALLS
    ? `It told of more than ${MAX_TOOL_CALLS} tool calls in one turn.`
    : null;
}

export function applyEvent(progress: TurnProgress, event: TurnEvent): TurnProgress {
  return { ...change(progress, event), heard: progress.heard + JSON.stringify(event).length };
}

function change({ turn, settled }: TurnProgress, event: TurnEvent): Omit<TurnProgress, 'heard'> {
  switch (event.type) {
    case 'text':
      return { settled, turn: { ...turn, reply: turn.reply + event.text } };
    case 'status':
      return { settled, turn: { ...turn, status: event.text } };
    case 'retry':
      return { settled, turn: { ...turn, reply: turn.reply.slice(0, settled) } };
    case 'tool': {
      const { type: _, ...call } = event;
      const reply = turn.reply.length > settled ? `${turn.reply}\n\n` : turn.reply;
      const tools = [...turn.tools, call];
      return { settled: reply.length, turn: { ...turn, reply, tools } };
    }
    case 'done':
      return { settled, turn: { ...turn, state: 'done', reply: event.reply, usage: event.usage } };
    case 'failed':
      return { settled, turn: { ...turn, state: 'failed', error: event.message, usage: event.usage } };
    case 'stopped':
      return { settled, turn: { ...turn, state: 'stopped', usage: event.usage } };
  }
}
