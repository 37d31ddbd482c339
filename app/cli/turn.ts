import { randomUUID } from 'node:crypto';
import type { ToolCall, Turn } from '../api/chat-records.ts';
import type { FleetClient } from '../api/client.ts';
import { FleetError, toErrorData } from '../api/errors.ts';
import type { Board } from '../api/records.ts';
import { note } from './output.ts';
import { oneLine } from './text.ts';

const TOOL_TEXT_LENGTH = 80;

/** Shows each tool call as it happens. Throws unless the turn comes to its end. */
export async function runTurn(
  client: FleetClient,
  { id: boardId }: Board,
  message: { text: string; chatId?: string | undefined },
  show: (line: string) => void,
  interrupted?: Promise<unknown>,
  watched: Pick<Board, 'id'>[] = [{ id: boardId }],
): Promise<Turn> {
  const turnId = randomUUID();
  const begun = Promise.withResolvers<null>();
  let shown = 0;
  let status = '';
  const showTools = ({ tools }: Turn): void => {
    for (const tool of tools.slice(shown)) show(describeTool(tool));
    shown = tools.length;
  };
  await client.call('app.watch', { boardIds: watched.map(({ id }) => id) });
  const stopListening = client.on('chat.turn', ({ turn }) => {
    if (turn.id !== turnId) return;
    begun.resolve(null);
    if (turn.status && turn.status !== status) note((status = turn.status));
    showTools(turn);
  });
  interrupted
    ?.then(() => begun.promise)
    .then(() => client.call('chat.stop', { boardId, turnId }))
    .catch((error: unknown) => note(`The turn could not be stopped. ${toErrorData(error).message}`));
  const turn = await client.call('chat.send', { boardId, turnId, ...message }).finally(stopListening);
  await client.call('chat.markRead', { boardId, chat: { turnId } });
  showTools(turn);
  if (turn.state !== 'done') throw new FleetError('turn-failed', turn.error ?? 'The turn was stopped.');
  return turn;
}

export function describeTool({ name, input, result, isError }: ToolCall): string {
  return `[${oneLine(name)}] ${shorten(JSON.stringify(input ?? {}))} -> ${isError ? 'failed: ' : ''}${shorten(result)}`;
}

function shorten(text: string): string {
  const characters = Array.from(oneLine(text));
  return characters.slice(0, TOOL_TEXT_LENGTH).join('') + (characters.length > TOOL_TEXT_LENGTH ? '…' : '');
}
