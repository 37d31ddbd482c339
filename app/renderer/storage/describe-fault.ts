import type { ErrorData } from '../../api/errors.ts';
import { REPAIR_COMMANDS } from '../../api/storage.ts';
import { localAdvice } from '../locales/i18n.ts';

/** Without the commands, for which the window has buttons. */
export function describeFault({ message }: ErrorData): string {
  return localAdvice(message.replace(REPAIR_COMMANDS, '').trimEnd());
}
