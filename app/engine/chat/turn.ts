import type { TurnEvent } from '../../../firmware/protocol/records.ts';
import type { Turn } from '../../api/records.ts';

/** Far more than a model can say in one turn; a board that goes on past them is not heard. */
const MAX_REPLY_LENGTH = 1 << 20;
const MAX_TOOL_CALLS = 500;

/** A turn as it is being heard. `settled` is the length of the reply that no retry can take back. */
export interface TurnProgress {
  turn: Turn;
  settled: number;
}

export function applyEvent({ turn, settled }: TurnProgress, event: TurnEvent): TurnProgress {
  switch (event.type) {
    case 'text':
      return { settled, turn: { ...turn, reply: (turn.reply + event.text).slice(0, MAX_REPLY_LENGTH) } };
    case 'status':
      return { settled, turn: { ...turn, status: event.text } };
    case 'retry':
      return { settled, turn: { ...turn, reply: turn.reply.slice(0, settled) } };
    case 'tool': {
      const { type: _, ...call } = event;
      const reply = turn.reply.length > settled ? `${turn.reply}\n\n` : turn.reply;
      const tools = [...turn.tools, call].slice(0, MAX_TOOL_CALLS);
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
