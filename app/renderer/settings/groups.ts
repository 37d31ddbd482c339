import type { Setting } from '../../api/records.ts';

const GROUPS = [
  'llm',
  'telegram',
  'feishu',
  'search',
  'gateway',
  'gpio',
  'time',
  'wifi',
  'proxy',
  'other',
] as const;
type Group = (typeof GROUPS)[number];

function groupOf({ key }: Setting): Group {
  const [prefix] = key.split('.');
  if (prefix === 'timezone' || prefix === 'heartbeat') return 'time';
  return GROUPS.find((group) => group === prefix) ?? 'other';
}

/** Every setting, the most used groups first. Newer firmware may have some that this app has no name for. */
export function groupSettings(settings: Setting[]): { group: Group; settings: Setting[] }[] {
  const grouped = Map.groupBy(settings, groupOf);
  return GROUPS.map((group) => ({ group, settings: grouped.get(group) ?? [] })).filter(
    ({ settings: members }) => members.length > 0,
  );
}
