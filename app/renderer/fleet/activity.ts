import { t } from '../locales/i18n.ts';
import { now } from '../shared/clock.ts';
import { formatAgo } from '../shared/format.ts';
import type { ShownBoard } from './board-state.ts';

export function describeActivity({ bootedAt, lastSeen }: ShownBoard): string | null {
  if (bootedAt !== null) return t('fleet.started', { ago: formatAgo(bootedAt, now.value) });
  return lastSeen === null ? null : t('fleet.lastSeen', { ago: formatAgo(lastSeen, now.value) });
}
