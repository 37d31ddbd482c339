import { BoardError } from '../../protocol/errors.ts';
import type { TurnOutcome } from '../../protocol/records.ts';
import { sessionPath } from '../../protocol/sessions.ts';
import { CancelledError } from '../board/cancellation.ts';
import { messageOf } from '../board/text.ts';
import { TurnFailure } from '../models/failure.ts';
import { readHistory } from '../sessions/history.ts';
import { appendLine } from '../sessions/sessions.ts';
import type { Accepted, Ledger } from './ledger.ts';
import { converse, type Kit, type Run } from './loop.ts';

/** Takes one turn from its start to its stored reply. `open` names every turn that has not ended. Never rejects. */
export async function runTurn(
  kit: Kit,
  ledger: Ledger,
  run: Run & { message: Accepted },
  open: string[],
): Promise<TurnOutcome> {
  const { board } = kit;
  const { log, events, host } = board;
  const { message, usage } = run;
  const startMs = host.system.uptimeMs();
  const tally = (): string =>
    `${Math.round(host.system.uptimeMs() - startMs)} ms, ${usage.input} tokens in, ${usage.output} out`;
  events.emit({ type: 'heap-mark', mark: 'turn-start' });
  log.info('agent', `Turn started (${message.channel})`);
  try {
    ledger.start(message.turnId);
    const reply = await converse(kit, run, readHistory(board, message, open));
    storeReply(kit, message, reply);
    log.info('agent', `Turn done: ${tally()}`);
    return { type: 'done', reply, usage };
  } catch (error) {
    if (error instanceof CancelledError) {
      log.info('agent', `Turn stopped: ${tally()}`);
      return { type: 'stopped', usage };
    }
    const isExpected = error instanceof TurnFailure || error instanceof BoardError;
    if (!isExpected) log.fault('agent', error);
    log.warn(
      'agent',
      `Turn failed (${error instanceof TurnFailure ? error.summary : messageOf(error)}): ${tally()}`,
    );
    return {
      type: 'failed',
      message: isExpected ? error.message : `The turn failed: ${messageOf(error)}`,
      usage,
    };
  } finally {
    events.emit({ type: 'heap-mark', mark: 'turn-end' });
  }
}

/** A reply that has been paid for is delivered even if it cannot be kept. */
function storeReply({ board }: Kit, message: Accepted, content: string): void {
  try {
    appendLine(board, message, { role: 'assistant', content, turn: message.turnId });
  } catch (error) {
    board.inbox.notice(`A reply is missing from ${sessionPath(message)}. ${messageOf(error)}`);
  }
}
