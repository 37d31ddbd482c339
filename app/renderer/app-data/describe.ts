import type { Holdings } from '../../api/app-data.ts';
import { locale, t } from '../locales/i18n.ts';

const KINDS = ['boards', 'pairings', 'fileVersions', 'profiles', 'skills', 'images', 'usbBackups'] as const;

export function describeHoldings(holds: Holdings): string {
  const counts = KINDS.filter((kind) => kind === 'boards' || holds[kind] > 0).map((kind) =>
    t(`appData.count.${kind}`, { count: holds[kind] }),
  );
  return new Intl.ListFormat(locale(), { style: 'narrow' }).format(counts);
}
