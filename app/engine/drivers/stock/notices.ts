import type { BoardNotice } from '../../../api/records.ts';
import { DEFAULT_MODEL, type StockSetting } from './settings.ts';

const RETIREMENT = 'which Anthropic retires on 2027-01-22. From then on, every reply is an error.';
const PORTAL =
  'an open Wi-Fi network named MimiClaw-XXXX and a web page on port 80, which give its Wi-Fi password and ' +
  'all its keys to anyone in range or on your network. Managed firmware has neither; after moving to it, ' +
  'replace the keys.';

/** Over the gateway alone, neither the build nor its settings can be seen. */
export const GATEWAY_NOTICES: BoardNotice[] = [
  { code: 'open-portal', message: `Stock builds since March 2026 keep ${PORTAL}` },
  {
    code: 'retiring-model',
    message: `Unless you chose another model, stock uses ${DEFAULT_MODEL}, ${RETIREMENT} Connect the board by USB to check.`,
  },
];

export function consoleNotices(
  commands: Set<string>,
  settings: StockSetting[],
  unreadable: string[],
): BoardNotice[] {
  const notices: BoardNotice[] = [];
  // The portal has no command of its own. It came a few weeks after this one.
  if (commands.has('set_wifi')) {
    notices.push({ code: 'open-portal', message: `If built since March 2026, this board keeps ${PORTAL}` });
  }
  const chosen = settings.find(({ key }) => key === 'llm.model')?.value ?? '';
  if (chosen === '' || chosen.startsWith(DEFAULT_MODEL)) {
    const message = `This board uses ${DEFAULT_MODEL}, ${RETIREMENT} Set llm.model to a current model.`;
    notices.push({ code: 'retiring-model', message });
  }
  if (unreadable.length > 0 || !commands.has('tool_exec')) {
    const more = unreadable.length > 3 ? ` and ${unreadable.length - 3} more` : '';
    const which = unreadable.length > 0 ? unreadable.slice(0, 3).join(', ') + more : 'any file but MEMORY.md';
    const message = `Stock's console cannot give ${which} in full. A backup over USB reads every file.`;
    notices.push({ code: 'partial-files', message });
  }
  return notices;
}
