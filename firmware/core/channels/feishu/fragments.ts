import { concatBytes } from '../../board/text.ts';
import type { FeishuFrame } from './frames.ts';

/** Feishu's longest text is 150 KB, and JSON inside JSON makes it longer. */
const MAX_EVENT_BYTES = 256 * 1024;
const MAX_FRAGMENTS = 64;
const MAX_OPEN_EVENTS = 2;

/** Gives a function that takes frames in any order, and returns an event's payload once it is whole. */
export function createFragmentJoiner(): (frame: FeishuFrame) => Uint8Array | null {
  const open = new Map<string, Map<number, Uint8Array>>();
  return ({ headers, payload }) => {
    const id = headers.get('message_id') ?? '';
    const count = Number(headers.get('sum') ?? 1);
    const index = Number(headers.get('seq') ?? 0);
    if (!(count <= MAX_FRAGMENTS && index >= 0 && index < count))
      throw new Error('A fragment is misnumbered.');

    const fragments = (open.get(id) ?? new Map<number, Uint8Array>()).set(index, payload);
    open.delete(id);
    const size = [...fragments.values()].reduce((sum, fragment) => sum + fragment.length, 0);
    if (size > MAX_EVENT_BYTES) throw new Error(`An event is over ${MAX_EVENT_BYTES / 1024} KB.`);
    if (fragments.size < count) {
      const [oldest] = open.keys();
      if (oldest !== undefined && open.size === MAX_OPEN_EVENTS) open.delete(oldest);
      open.set(id, fragments);
      return null;
    }

    return concatBytes([...fragments].sort(([a], [b]) => a - b).map(([, fragment]) => fragment));
  };
}
