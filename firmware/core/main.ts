import { createBoard } from './board/board.ts';
import type { Host, HostEventHandler } from './host.ts';

export function start(host: Host): HostEventHandler {
  const board = createBoard(host);
  return (event, bytes) => board.events.emit(event, bytes);
}

export function startManagementOnly(host: Host): HostEventHandler {
  const board = createBoard(host);
  return (event, bytes) => board.events.emit(event, bytes);
}
