import { startAgent } from './agent/start.ts';
import { createBoard } from './board/board.ts';
import type { Host, HostEventHandler } from './host.ts';
import { startManagement } from './management/start.ts';

export function start(host: Host): HostEventHandler {
  const board = createBoard(host);
  startManagement(board, { safeMode: false });
  startAgent(board);
  return (event, bytes) => board.events.emit(event, bytes);
}

export function startManagementOnly(host: Host): HostEventHandler {
  const board = createBoard(host);
  startManagement(board, { safeMode: true });
  return (event, bytes) => board.events.emit(event, bytes);
}
