import { startAgent } from './agent/start.ts';
import { createBoard } from './board/board.ts';
import { startChannels } from './channels/start.ts';
import { startConsole } from './console/start.ts';
import type { Host, HostEventHandler } from './host.ts';
import { startManagement } from './management/start.ts';
import { startSchedule } from './schedule/start.ts';

export function start(host: Host): HostEventHandler {
  const board = createBoard(host);
  const pairings = startManagement(board, { safeMode: false });
  const agent = startAgent(board);
  const channels = startChannels(board, agent);
  const schedule = startSchedule(board, agent, channels);
  startConsole(board, pairings, { agent, channels, schedule });
  return (event, bytes) => board.events.emit(event, bytes);
}

export function startManagementOnly(host: Host): HostEventHandler {
  const board = createBoard(host);
  const pairings = startManagement(board, { safeMode: true });
  startConsole(board, pairings, null);
  return (event, bytes) => board.events.emit(event, bytes);
}
