import type { Command } from 'commander';
import type { ChatItem } from '../../api/chat-records.ts';
import type { FleetClient } from '../../api/client.ts';
import { FleetError } from '../../api/errors.ts';
import type { Board } from '../../api/records.ts';
import { note } from '../output.ts';
import { answer } from '../session.ts';
import { formatTime, indent, table } from '../text.ts';
import { describeTool } from '../turn.ts';

export interface HistoryOptions {
  list?: true;
  conversation?: string;
  last: number;
}

export async function showHistory(
  command: Command,
  client: FleetClient,
  board: Board,
  options: HistoryOptions,
): Promise<void> {
  const conversations = await client.call('chat.conversations', { boardId: board.id });
  if (options.list) {
    const rows = conversations.map(({ channel, chatId, path, unread }) => [
      channel,
      chatId,
      path,
      String(unread || ''),
    ]);
    return answer(command, conversations, table([['CHANNEL', 'CHAT', 'FILE', 'UNREAD'], ...rows]));
  }
  const wanted = options.conversation;
  const found = conversations.find(
    ({ path, chatId }) => wanted === undefined || [path, chatId].includes(wanted),
  );
  if (!found) throw new FleetError('not-found', `${board.name} has no such conversation. --list shows them.`);
  const history = await client.call('chat.history', {
    boardId: board.id,
    path: found.path,
    limit: options.last,
  });
  answer(
    command,
    history,
    history.items.flatMap((item) => describeItem(item, board.name)),
  );
  await client.call('chat.markRead', { boardId: board.id, chat: { path: found.path } });
  if (history.items.length === 0) note('Nothing has been said in this conversation yet.');
  if (history.hasEarlier) note(`These are the last ${options.last} items. --last shows more.`);
}

function describeItem(item: ChatItem, boardName: string): string[] {
  const said = (who: string, at: number | null, lines: string[]): string[] => [
    at === null ? who : `${who}  ${formatTime(at)}`,
    ...lines.map(indent),
    '',
  ];
  if (item.kind === 'message') return said(item.role === 'user' ? 'user' : boardName, item.at, [item.text]);
  const { at, text, tools, reply, state, error } = item.turn;
  const ending = state === 'done' ? '' : `[${state}] ${error ?? ''}`.trim();
  return [
    ...said('user', at, [text]),
    ...said(boardName, null, [...tools.map(describeTool), reply, ending].filter(Boolean)),
  ];
}
