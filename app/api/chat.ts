import { z } from 'zod';
import type { ChatItem, Conversation, Turn } from './chat-records.ts';
import { board, file, none } from './fields.ts';

export const CHAT_PARAMS = {
  /** The app's main conversation comes first, and is always there. The others follow, the latest first. */
  'chat.conversations': board,
  /** The last `limit` items, oldest first. */
  'chat.history': file.extend({ limit: z.number().int().min(1) }),
  /**
   * Continues or starts one of the app's conversations, by default the main one, and answers once the turn has
   * ended, however it did. `turnId` is new and random, and lets the sender follow and stop the turn meanwhile.
   */
  'chat.send': board.extend({ text: z.string(), chatId: z.string().optional(), turnId: z.uuid().optional() }),
  'chat.stop': board.extend({ turnId: z.string() }),
  'chat.markRead': board.extend({
    chat: z.union([z.object({ path: z.string() }), z.object({ turnId: z.string() })]),
  }),
  /** The ids of the boards that have an unread reply. */
  'chat.unread': none,
};

export interface ChatResults {
  'chat.conversations': Conversation[];
  'chat.history': { items: ChatItem[]; hasEarlier: boolean };
  'chat.send': Turn;
  'chat.stop': null;
  'chat.markRead': null;
  'chat.unread': string[];
}
