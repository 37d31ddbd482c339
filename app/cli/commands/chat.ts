import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import type { Command } from 'commander';
import PQueue from 'p-queue';
import type { FleetClient } from '../../api/client.ts';
import { FleetError, toErrorData } from '../../api/errors.ts';
import { TURNS_AT_ONCE } from '../../api/limits.ts';
import type { Board, ChatItem, ToolCall, Turn } from '../../api/records.ts';
import { wholeNumber } from '../arguments.ts';
import { BOARDS_HELP, onEachBoard, selectBoards } from '../boards.ts';
import { note, print } from '../output.ts';
import { confirm } from '../prompts.ts';
import { answer, connect, globalsOf } from '../session.ts';
import { formatTime, indent, oneLine, table } from '../text.ts';
import { selectSynced } from './sync.ts';

const TOOL_TEXT_LENGTH = 80;

/** By its form, so that a script gets an array from `all` even in a fleet of one. */
const SEVERAL = /^all$|^tag:|,/i;

interface Reply {
  reply: string;
  tools: Omit<ToolCall, 'isError'>[];
}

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
    .argument('<boards>', BOARDS_HELP)
    .argument('[text...]', 'the message; put -- before one that begins with a dash')
    .option('--list', "list the board's conversations, those on Telegram and Feishu too")
    .option('--conversation <id>', 'show this one, by its chat id or file; with text, continue or start it')
    .option('--last <count>', 'how many items to show', wholeNumber(1, 100_000), 50)
    .action(async (selector: string, words: string[], options: HistoryOptions) => {
      if (words.length > 0 && options.list) command.error('error: --list takes no text');
      const client = await connect(command);
      if (words.length === 0)
        return showHistory(command, client, await selectSynced(client, selector), options);

      const boards = await selectBoards(client, selector, 'online');
      if (options.conversation !== undefined) await refuseOtherChannels(client, boards, options.conversation);
      const message = { text: words.join(' '), chatId: options.conversation };
      // Left alone, a turn would go on spending API credit after this command has gone.
      const interrupted = once(process, 'SIGINT');
      if (boards[0] && !SEVERAL.test(selector)) {
        const turn = await runTurn(
          client,
          boards[0],
          message,
          globalsOf(command).json ? note : print,
          interrupted,
        );
        return answer(command, replyOf(turn), [turn.reply]);
      }
      const warning = `Each of ${boards.length} boards will answer, on its own API credit.`;
      if (!(await confirm(command, warning, 'Send it?'))) throw new FleetError('usage', 'Nothing was sent.');
      const queue = new PQueue({ concurrency: TURNS_AT_ONCE });
      let isInterrupted = false;
      void interrupted.then(() => (isInterrupted = true));
      const ask = async (board: Board): Promise<Reply> => {
        if (isInterrupted) throw new FleetError('turn-failed', 'The message was not sent.');
        return replyOf(
          await runTurn(
            client,
            board,
            message,
            (line) => note(`${board.name}: ${line}`),
            interrupted,
            boards,
          ),
        );
      };
      await onEachBoard(
        command,
        boards,
        (board) => queue.add(() => ask(board)),
        (done) => done.flatMap(({ board, result }) => [board.name, indent(result.reply), '']),
      );
    });
}

/** The message would start a conversation of the app's under that id, and never reach the person meant. */
async function refuseOtherChannels(client: FleetClient, boards: Board[], wanted: string): Promise<void> {
  for (const { id, name } of boards) {
    const conversations = await client.call('chat.conversations', { boardId: id });
    const other = conversations.find(({ channel, chatId }) => chatId === wanted && channel !== 'app');
    if (other)
      throw new FleetError(
        'usage',
        `${wanted} is a ${other.channel} conversation of ${name}, and can only be read.`,
      );
  }
}

function replyOf({ reply, tools }: Turn): Reply {
  return { reply, tools: tools.map(({ name, input, result }) => ({ name, input, result })) };
}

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

async function showHistory(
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

function describeTool({ name, input, result, isError }: ToolCall): string {
  return `[${oneLine(name)}] ${shorten(JSON.stringify(input ?? {}))} -> ${isError ? 'failed: ' : ''}${shorten(result)}`;
}

function shorten(text: string): string {
  const characters = Array.from(oneLine(text));
  return characters.slice(0, TOOL_TEXT_LENGTH).join('') + (characters.length > TOOL_TEXT_LENGTH ? '…' : '');
}
