import type { Capability } from '../../api/records.ts';
import type { ShownBoard } from '../fleet/board-state.ts';
import { t } from '../locales/i18n.ts';

/** Why the board cannot do this now, and what would let it; null if it can. */
export function whyUnavailable(board: ShownBoard, capability: Capability): string | null {
  if (board.capabilities.includes(capability)) return null;
  if (board.update) return t('unavailable.updating');
  // The pane states the problem itself, above every tab.
  if (board.problem) return t('unavailable.problem');
  if (board.status === 'offline' && board.address === null)
    return t(board.port ? 'unavailable.unplugged' : 'unavailable.neverReached');
  if (board.status !== 'online') return t(`unavailable.${board.status}`);
  if (board.kind !== 'stock') return t('unavailable.unsupported');
  if (capability === 'chat') return t('stock.needsWifi');
  return t(board.onUsb || capability === 'update' ? 'stock.needsManaged' : 'stock.needsUsb');
}
