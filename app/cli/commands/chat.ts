import { once } from 'node:events';
import type { Command } from 'commander';
import type { FleetClient } from '../../api/client.ts';
import { FleetError, toErrorData } from '../../api/errors.ts';
import type { Board, ChatItem, ToolCall, Turn } from '../../api/records.ts';
import { wholeNumber } from '../arguments.ts';
import { BOARD_HELP, selectBoard } from '../boards.ts';
import { note, print } from '../output.ts';
import { answer, connect, globalsOf } from '../session.ts';
import { formatTime, indent, oneLine, table } from '../text.ts';
import { selectSynced } from './sync.ts';

const TOOL_TEXT_LENGTH = 80;

interface HistoryOptions {
  list?: true;
  conversation?: string;
  last: number;
}

export function addChat(program: Command): void {
  const command: Command = program
    .command('chat')
    .summary("Talk to a board's agent, or read its conversations")
    .description(
      "Send a message to a board's agent; Ctrl-C stops the turn. Without text, show the conversation.",
    )
    .argument('<board>', BOARD_HELP)
    .argument('[text...]', 'the message; put -- before one that begins with a dash')
    .option('--list', "list the board's conversations, those on Telegram and Feishu too")
    .option('--conversation <id>', 'show this one, by its chat id or file')
    .option('--last <count>', 'how many items to show', wholeNumber(1, 100_000), 50)
    .action(async (selector: string, words: string[], options: HistoryOptions) => {
      if (words.length > 0 && (options.list || options.conversation !== undefined)) {
        command.error('error: --list and --conversation are for reading, and take no text');
      }
      const client = await connect(command);
      if (words.length === 0)
        return showHistory(command, client, await selectSynced(client, selector), options);

      const board = await selectBoard(client, selector, 'online');
      const show = globalsOf(command).json ? note : print;
      // Left alone, the turn would go on spending API credit after this command has gone.
      const turn = await runTurn(client, board, words.join(' '), show, once(process, 'SIGINT'));
      const tools = turn.tools.map(({ name, input, result }) => ({ name, input, result }));
      answer(command, { reply: turn.reply, tools }, [turn.reply]);
    });
}

/** Shows each tool call as it happens. Throws unless the turn comes to its end. */
export async function runTurn(
  client: FleetClient,
  { id: boardId }: Board,
  text: string,
  show: (line: string) => void,
  interrupted?: Promise<unknown>,
): Promise<Turn> {
  const ownTurn = Promise.withResolvers<string>();
  let turnId: string | undefined;
  let shown = 0;
  let status = '';
  const showTools = ({ tools }: Turn): void => {
    for (const tool of tools.slice(shown)) show(describeTool(tool));
    shown = tools.length;
  };
  await client.call('app.watch', { boardIds: [boardId] });
  const stopListening = client.on('chat.turn', ({ turn }) => {
    if (turn.text === text) turnId ??= turn.id;
    if (turn.id !== turnId) return;
    ownTurn.resolve(turn.id);
    if (turn.status && turn.status !== status) note((status = turn.status));
    showTools(turn);
  });
  interrupted
    ?.then(async () => client.call('chat.stop', { boardId, turnId: await ownTurn.promise }))
    .catch((error: unknown) => note(`The turn could not be stopped. ${toErrorData(error).message}`));
  const turn = await client.call('chat.send', { boardId, text }).finally(stopListening);
  showTools(turn);
  if (turn.state !== 'done') throw new FleetError('turn-failed', turn.error ?? 'The turn was stopped.');
  return turn;
}

async function showHistory(
  command: Command,
  client: FleetClient,
  board: Board,
  options: HistoryOptions,
): Promise<void> {
  const conversations = await client.call('chat.conversations', { boardId: board.id });
  if (options.list) {
    const rows = conversations.map(({ channel, chatId, path }) => [channel, chatId, path]);
    return answer(command, conversations, table([['CHANNEL', 'CHAT', 'FILE'], ...rows]));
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

function describeTool({ name, input, result, isError }: ToolCall): string {
  return `[${oneLine(name)}] ${shorten(JSON.stringify(input ?? {}))} -> ${isError ? 'failed: ' : ''}${shorten(result)}`;
}

function shorten(text: string): string {
  const characters = Array.from(oneLine(text));
  return characters.slice(0, TOOL_TEXT_LENGTH).join('') + (characters.length > TOOL_TEXT_LENGTH ? '…' : '');
}
