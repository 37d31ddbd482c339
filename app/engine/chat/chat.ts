import { randomUUID } from 'node:crypto';
import { MAX_CHAT_BYTES } from '../../../firmware/protocol/constants.ts';
import { APP_CHAT_ID } from '../../../firmware/protocol/sessions.ts';
import type { Turn } from '../../api/chat-records.ts';
import type { ChatResults } from '../../api/chat.ts';
import { FleetError, toErrorData } from '../../api/errors.ts';
import type { Feature, Services } from '../feature.ts';
import type { Fleet } from '../fleet/fleet.ts';
import type { Member } from '../fleet/member.ts';
import { RunningTurns } from './running-turns.ts';

/** How long the sender waits for a board that has gone, mid-turn. The turn itself is followed for longer. */
const RETURN_WAIT_MS = 30_000;

export async function startChat(services: Services): Promise<Feature<keyof ChatResults>> {
  const { store, fleet } = services;
  const turns = new RunningTurns(services);
  for (const { boardId, turn } of await store.chat.running()) void turns.follow(boardId, turn);
  fleet.on('link', (member, link) => turns.listen(member.id, link));

  return {
    handlers: {
      'chat.conversations': ({ boardId }) => store.conversations.list(fleet.get(boardId).id),
      'chat.unread': () => store.conversations.unreadBoards(),
      'chat.markRead': (what) => store.conversations.markRead(what).then(() => null),
      'chat.history': async (query) => {
        const { items, hasEarlier } = await store.chat.history(query);
        for (const item of items)
          if (item.kind === 'turn') item.turn = turns.current(item.turn.id) ?? item.turn;
        return { items, hasEarlier };
      },
      'chat.send': async ({ boardId, text, chatId = APP_CHAT_ID, turnId = randomUUID() }) => {
        const member = fleet.get(boardId);
        const link = member.linkFor(chatId === APP_CHAT_ID ? 'chat' : 'chat-several');
        const turn = newTurn(turnId, chatId, text);
        await store.chat.save(boardId, turn);
        const ended = turns.follow(boardId, turn);
        link.call('chat.send', { turnId: turn.id, chatId, text: turn.text }).catch((error: unknown) => {
          const { code, message } = toErrorData(error);
          // With no answer the board may have taken it all the same, which the next link finds out.
          if (code === 'timeout') link.close();
          else if (code !== 'offline') turns.fail(boardId, turn.id, message);
        });
        const waiting = new AbortController();
        return Promise.race([ended, whenGone(fleet, member, waiting.signal)]).finally(() => waiting.abort());
      },
      'chat.stop': async ({ boardId, turnId }) => {
        await fleet.get(boardId).linkFor('chat').call('chat.stop', { turnId });
        return null;
      },
    },
  };
}

function newTurn(id: string, chatId: string, typed: string): Turn {
  // It becomes part of a file's name on the board.
  if (!/^[\w-]{1,24}$/.test(chatId))
    throw new FleetError('invalid', "A conversation's id is 1 to 24 letters, digits, _ or -.");
  const text = typed.toWellFormed();
  const size = Buffer.byteLength(text);
  if (text.trim() === '') throw new FleetError('invalid', 'The message is empty.');
  if (size > MAX_CHAT_BYTES) {
    throw new FleetError(
      'invalid',
      `The message is ${size} bytes long, and a board takes ${MAX_CHAT_BYTES}.`,
    );
  }
  return {
    id,
    chatId,
    at: Date.now(),
    text,
    state: 'running',
    reply: '',
    tools: [],
    error: null,
    usage: null,
  };
}

async function whenGone(fleet: Fleet, member: Member, signal: AbortSignal): Promise<never> {
  const isOnline = (): boolean => member.liveLink !== undefined;
  while (await fleet.until(() => !isOnline(), signal)) {
    if (!(await fleet.until(isOnline, signal, RETURN_WAIT_MS))) break;
  }
  throw new FleetError(
    'offline',
    `${member.record.name} went offline before it replied. Its chat will show what became of the message.`,
  );
}
