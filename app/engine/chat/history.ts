import type { ChatItem, Turn } from '../../api/chat-records.ts';
import type { StoredLine } from './message-log.ts';

/** A board whose clock is unset counts from 1970. */
const EARLIEST_TRUE_SECONDS = Date.UTC(2020, 0) / 1000;
const LATEST_TRUE_SECONDS = Date.UTC(2200, 0) / 1000;

/**
 * Joins a conversation's lines with this computer's own turns, both oldest first. The lines give the order;
 * a turn takes the place of its lines, or goes in by its time if it has none.
 */
export function joinHistory(stored: StoredLine[], turns: Turn[]): ChatItem[] {
  // A message is stored when it is accepted, so others may stand between it and its reply.
  const lines = [...Map.groupBy(stored, (line) => line.turn ?? line).values()].flat();
  const byId = new Map(turns.map((turn) => [turn.id, { ...turn }]));
  const inFile = new Set(lines.map((line) => line.turn));
  const unplaced = turns.filter((turn) => !inFile.has(turn.id)).reverse();
  const items: ChatItem[] = [];
  const placed = new Set<Turn>();

  const ranks = new Map(turns.map(({ id }, rank) => [id, rank]));
  const rankOf = ({ id }: Turn): number => ranks.get(id) ?? 0;

  const placeWhile = (isEarlier: (turn: Turn) => boolean): void => {
    for (let turn = unplaced.at(-1); turn && isEarlier(turn); turn = unplaced.at(-1)) {
      items.push({ kind: 'turn', turn });
      unplaced.pop();
    }
  };

  for (const line of lines) {
    const turn = byId.get(line.turn ?? '');
    const at = turn?.at ?? timeOf(line.ts);
    // Among this computer's turns the order is known, which the times may belie after the clock was set.
    if (line.role === 'user') placeWhile((own) => (turn ? rankOf(own) < rankOf(turn) : own.at < (at ?? 0)));
    if (!turn) items.push({ kind: 'message', role: line.role, text: line.content, at });
    else {
      if (!placed.has(turn)) items.push({ kind: 'turn', turn });
      placed.add(turn);
      // The link may have missed the turn's end, but a stored reply proves it.
      if (line.role === 'assistant' && turn.state === 'failed') {
        Object.assign(turn, { state: 'done', reply: line.content, error: null });
      }
    }
  }
  placeWhile(() => true);
  return items;
}

export function timeOf(ts: number): number | null {
  return ts > EARLIEST_TRUE_SECONDS && ts < LATEST_TRUE_SECONDS ? ts * 1000 : null;
}
