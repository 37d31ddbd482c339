import { BoardError, type BoardErrorKind } from '../../protocol/errors.ts';
import type { ToolResult } from '../agent/agent.ts';
import { randomHex } from '../board/crypto.ts';
import type { CommandContext, Commands } from './command.ts';

const CHAT_ID = 'main';

/** Stock reports ESP-IDF's error names, and scripts match on them. */
const STATUS: Partial<Record<BoardErrorKind, string>> = {
  invalid: 'ESP_ERR_INVALID_ARG',
  'not-found': 'ESP_ERR_NOT_FOUND',
  unavailable: 'ESP_ERR_INVALID_STATE',
  'storage-full': 'ESP_ERR_NO_MEM',
  busy: 'ESP_ERR_NO_MEM',
};

export const AGENT_COMMANDS: Commands = {
  chat: {
    args: '<text>',
    freeText: true,
    help: 'Talk to the agent. Ctrl-C stops the turn.',
    run: chat,
  },
  tool_exec: {
    args: '[name] [json]',
    help: 'Run one of the tools.',
    async run({ parts }, name = '', json = '{}') {
      if (!name) throw new BoardError('invalid', 'Usage: tool_exec <name> [json]');
      let input: unknown;
      try {
        input = JSON.parse(json);
      } catch {
        return report('tool_exec', { error: 'invalid', text: 'Error: invalid JSON input' });
      }
      return report('tool_exec', await parts().agent.runTool(name, input));
    },
  },
  web_search: {
    args: '<query>',
    freeText: true,
    help: 'Search the web.',
    run: async ({ parts }, query) =>
      report('web_search', await parts().agent.runTool('web_search', { query })),
  },
  feishu_send: {
    args: '<receive_id> <text>',
    help: 'Send a message to an allowed Feishu chat.',
    async run({ parts }, chatId, text) {
      if (await parts().channels.send('feishu', chatId, text)) return 'feishu_send status: ESP_OK';
      throw new BoardError('unavailable', 'feishu_send status: ESP_FAIL');
    },
  },
  heartbeat_trigger: {
    help: 'Check HEARTBEAT.md now.',
    run({ parts, print }) {
      const { schedule } = parts();
      print('Checking HEARTBEAT.md...');
      return schedule.triggerHeartbeat()
        ? 'Heartbeat: agent prompted with pending tasks.'
        : 'Heartbeat: no actionable tasks found.';
    },
  },
  cron_start: {
    help: 'Check the scheduled jobs now. They run from boot anyway.',
    run({ parts }) {
      parts().schedule.startCron();
      return 'Cron service started.';
    },
  },
};

function report(command: string, { error, text }: ToolResult): string {
  const output = `${command} status: ${error ? (STATUS[error] ?? 'ESP_FAIL') : 'ESP_OK'}\n${text || '(empty)'}`;
  if (error) throw new BoardError(error, output);
  return output;
}

function chat({ board, parts, print, cancellation }: CommandContext, text: string): Promise<string> {
  const { agent } = parts();
  const turnId = randomHex(board.host, 8);
  return new Promise((resolve, reject) => {
    const answer = agent.submit({ channel: 'console', chatId: CHAT_ID, turnId, text }, (event) => {
      if (event.type === 'tool') print(`[${event.name}${event.isError ? ' failed' : ''}]`);
      else if (event.type === 'done') resolve(event.reply);
      else if (event.type === 'stopped') resolve('Stopped.');
      else if (event.type === 'failed') reject(new BoardError('unavailable', event.message));
    });
    if (answer !== 'accepted') throw new BoardError('busy', 'The agent is busy. Try again in a moment.');
    cancellation.onCancel(() => agent.stop(turnId));
  });
}
