import type { TurnEvent, TurnOutcome } from '../../protocol/records.ts';
import type { Message } from '../agent/agent.ts';
import { oneLine } from '../board/text.ts';

export const BUSY = 'I am busy: too many messages are waiting. Please send that again in a moment.';

const QUOTE_BYTES = 200;

/** What to tell the chat when this event ends its turn, or null if it does not. */
export function closingText(event: TurnEvent, { text, unattended }: Message): string | null {
  switch (event.type) {
    case 'done':
      return event.reply;
    case 'stopped':
      return 'Stopped.';
    case 'failed':
      // Nobody has just typed a job's text, and a reminder should arrive even when the model is away.
      return unattended
        ? `I could not do this scheduled job: "${oneLine(text, QUOTE_BYTES)}". ${event.message}`
        : `Sorry, I encountered an error. ${event.message}`;
    default:
      return null;
  }
}

export function isOutcome(event: TurnEvent): event is TurnOutcome {
  return event.type === 'done' || event.type === 'failed' || event.type === 'stopped';
}
