import PQueue from 'p-queue';
import { onScopeDispose, shallowReactive } from 'vue';
import type { Turn } from '../../api/chat-records.ts';
import { type ErrorData, toErrorData } from '../../api/errors.ts';
import { TURNS_AT_ONCE } from '../../api/limits.ts';
import { call } from '../connection/engine.ts';

type Answer =
  | { state: 'waiting' | 'unsent' }
  | { state: 'running'; turnId: string }
  | { state: 'ended'; turn: Turn }
  | { state: 'refused'; error: ErrorData };

interface Broadcast {
  answers: ReadonlyMap<string, Answer>;
  send: (boardIds: string[], text: string) => void;
  stop: () => void;
}

/** One message to many boards. Leaving sends no more; what is under way ends in its board's chat, unread. */
export function useBroadcast(): Broadcast {
  const queue = new PQueue({ concurrency: TURNS_AT_ONCE });
  const answers = shallowReactive(new Map<string, Answer>());
  let isSeen = true;
  onScopeDispose(() => {
    isSeen = false;
    queue.clear();
  });

  async function ask(boardId: string, text: string): Promise<void> {
    const turnId = crypto.randomUUID();
    answers.set(boardId, { state: 'running', turnId });
    try {
      answers.set(boardId, { state: 'ended', turn: await call('chat.send', { boardId, text, turnId }) });
      // If this fails, the reply stays marked as unread.
      if (isSeen) call('chat.markRead', { boardId, chat: { turnId } }).catch(() => undefined);
    } catch (error) {
      answers.set(boardId, { state: 'refused', error: toErrorData(error) });
    }
  }

  return {
    answers,
    send(boardIds, text) {
      for (const boardId of boardIds) {
        answers.set(boardId, { state: 'waiting' });
        void queue.add(() => ask(boardId, text));
      }
    },
    stop() {
      queue.clear();
      for (const [boardId, answer] of answers) {
        if (answer.state === 'waiting') answers.set(boardId, { state: 'unsent' });
        // A board that cannot be told goes on showing as at work, until its turn fails.
        if (answer.state === 'running')
          call('chat.stop', { boardId, turnId: answer.turnId }).catch(() => undefined);
      }
    },
  };
}
