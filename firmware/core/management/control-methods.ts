import type { SettingEntry } from '../../protocol/records.ts';
import { SETTING_KEYS } from '../../protocol/settings.ts';
import type { Board } from '../board/board.ts';
import { boolean, integer, nullish, oneOf, text, textRecord } from '../board/checks.ts';
import { Revisions } from './revisions.ts';

/** Settings, pins and the inbox, whose rules are the services' own. */
export function addControlMethods(board: Board): void {
  const { calls, events, inbox, pins, settings } = board;
  const revisions = new Revisions(board);
  const allSettings = (): { settings: SettingEntry[] } => ({
    settings: SETTING_KEYS.map((key) => ({ ...settings.entry(key), revision: revisions.of(key) })),
  });
  calls.add('settings.get', {}, allSettings);
  calls.add('settings.set', { values: textRecord, base: nullish(textRecord) }, ({ values, base }, { by }) => {
    if (base) revisions.requireUnchanged(base, values);
    settings.set(values, by);
    return allSettings();
  });
  events.on('settings-changed', ({ keys }) => calls.notify('settings.changed', { keys }));

  calls.add('gpio.list', {}, () => ({ pins: pins.list() }));
  calls.add('gpio.set', { pin: integer(0, 48), level: oneOf(0, 1, null) }, ({ pin, level }, { by }) =>
    pins.set(pin, level, by),
  );
  events.on('pin-changed', ({ state }) => calls.notify('gpio.changed', state));

  calls.add('inbox.list', {}, () => ({ items: inbox.list() }));
  calls.add('inbox.answer', { id: text(64), approve: boolean }, ({ id, approve }) => {
    inbox.answer(id, approve);
    return {};
  });
}
