import { ADVICE } from '../../../api/advice.ts';
import type { BoardNotice } from '../../../api/records.ts';
import { DEFAULT_MODEL, type StockSetting } from './settings.ts';

/** Over the gateway alone, neither the build nor its settings can be seen. */
export const GATEWAY_NOTICES: BoardNotice[] = [
  { code: 'open-portal', message: ADVICE.stock.portalOfSome },
  { code: 'retiring-model', message: ADVICE.stock.modelUnseen },
];

export function consoleNotices(
  commands: Set<string>,
  settings: StockSetting[],
  unreadable: string[],
): BoardNotice[] {
  const notices: BoardNotice[] = [];
  // The portal has no command of its own. It came a few weeks after this one.
  if (commands.has('set_wifi')) {
    notices.push({ code: 'open-portal', message: ADVICE.stock.portal });
  }
  const chosen = settings.find(({ key }) => key === 'llm.model')?.value ?? '';
  if (chosen === '' || chosen.startsWith(DEFAULT_MODEL)) {
    notices.push({ code: 'retiring-model', message: ADVICE.stock.model });
  }
  if (unreadable.length > 0 || !commands.has('tool_exec')) {
    const more = unreadable.length > 3 ? ` and ${unreadable.length - 3} more` : '';
    const which = unreadable.length > 0 ? unreadable.slice(0, 3).join(', ') + more : 'any file but MEMORY.md';
    const message = `Stock's console cannot give ${which} in full. A backup over USB reads every file.`;
    notices.push({ code: 'partial-files', message });
  }
  return notices;
}
