import type { Board } from '../board/board.ts';
import type { ServiceName } from './service.ts';

/** Whether a person or a group is on the service's allow-list. An empty list allows nobody. */
export function isAllowed(board: Board, service: ServiceName, id: string): boolean {
  return board.settings.list(`${service}.allow`).includes(id);
}

export function allow(board: Board, service: ServiceName, ids: string[], by: string): void {
  const key = `${service}.allow` as const;
  board.settings.set({ [key]: [...new Set([...board.settings.list(key), ...ids])].join(',') }, by);
}
