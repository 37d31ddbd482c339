import { HEARTBEAT_CHAT_ID } from '../../protocol/job.ts';
import type { Agent } from '../agent/agent.ts';
import type { Board } from '../board/board.ts';
import type { Channels } from '../channels/start.ts';
import { cronTools } from './cron-tools.ts';
import { Cron } from './cron.ts';
import { Heartbeat } from './heartbeat.ts';

export interface Schedule {
  /** False if HEARTBEAT.md holds no task. */
  triggerHeartbeat(): boolean;
  /** Cron always runs, so this only has it look at its jobs now. */
  startCron(): void;
}

export function startSchedule(board: Board, agent: Agent, channels: Channels): Schedule {
  const heartbeat = new Heartbeat(board, agent);
  agent.resume('system', (message) =>
    message.chatId === HEARTBEAT_CHAT_ID ? heartbeat.listener : channels.listenerFor(message),
  );
  const cron = new Cron(board, agent, channels);
  for (const tool of cronTools(board, cron, channels)) agent.addTool(tool);
  return { triggerHeartbeat: () => heartbeat.trigger(), startCron: () => cron.check() };
}
