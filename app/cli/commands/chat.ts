import { once } from 'node:events';
import type { Command } from 'commander';
import PQueue from 'p-queue';
import type { ToolCall, Turn } from '../../api/chat-records.ts';
import type { FleetClient } from '../../api/client.ts';
import { FleetError } from '../../api/errors.ts';
import { TURNS_AT_ONCE } from '../../api/limits.ts';
import type { Board } from '../../api/records.ts';
import { wholeNumber } from '../arguments.ts';
import { BOARDS_HELP, onEachBoard, selectBoards, selectSynced } from '../boards.ts';
import { note, print } from '../output.ts';
import { confirm } from '../prompts.ts';
import { answer, connect, globalsOf } from '../session.ts';
import { indent } from '../text.ts';
import { runTurn } from '../turn.ts';
import { showHistory, type HistoryOptions } from './chat-history.ts';

/** By its form, so that a script gets an array from `all` even in a fleet of one. */
const SEVERAL = /^all$|^tag:|,/i;

interface Reply {
  reply: string;
  tools: Omit<ToolCall, 'isError'>[];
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
