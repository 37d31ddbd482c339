import type { ChatItem, Turn } from '../../api/chat-records.ts';

/** Lays the turns heard of live over the stored history. Either may be the newer; an ended turn always is. */
export function mergeTurns(stored: ChatItem[], live: ReadonlyMap<string, Turn>): ChatItem[] {
  const unseen = new Map(live);
  const merged = stored.map((item): ChatItem => {
    if (item.kind !== 'turn') return item;
    const heard = unseen.get(item.turn.id);
    unseen.delete(item.turn.id);
    return heard && item.turn.state === 'running' ? { kind: 'turn', turn: heard } : item;
  });
  return [...merged, ...[...unseen.values()].map((turn): ChatItem => ({ kind: 'turn', turn }))];
}
