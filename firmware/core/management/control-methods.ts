import type { SettingEntry } from '../../protocol/records.ts';
import { SETTING_KEYS } from '../../protocol/settings.ts';
import type { Board } from '../board/board.ts';
import { boolean, integer, matching, nullish, oneOf, text, textRecord } from '../board/checks.ts';
import { Revisions } from './revisions.ts';

/** A pulse holds up a planned reboot. */
const MAX_PULSE_MS = 60_000;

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
  const pin = integer(0, 48);
  calls.add('gpio.set', { pin, level: oneOf(0, 1, null) }, ({ pin, level }, { by }) =>
    pins.set(pin, level, by),
  );
  calls.add('gpio.toggle', { pin }, ({ pin }, { by }) => pins.toggle(pin, by));
  calls.add(
    'gpio.pulse',
    { pin, level: oneOf(0, 1), ms: integer(10, MAX_PULSE_MS) },
    ({ pin, level, ms }, { by }) => pins.pulse(pin, level, ms, by),
  );
  const setup = {
    label: nullish(matching(/^.{0,1024}$/s, 'a short text')),
    pull: nullish(oneOf('up', 'down')),
    atBoot: nullish(oneOf(0, 1)),
  };
  calls.add('gpio.configure', { pin, ...setup }, ({ pin, ...change }, { by }) =>
    pins.configure(pin, change, by),
  );
  events.on('pin-changed', ({ state }) => calls.notify('gpio.changed', state));

  calls.add('inbox.list', {}, () => ({ items: inbox.list() }));
  calls.add('inbox.answer', { id: text(64), approve: boolean }, ({ id, approve }) => {
    inbox.answer(id, approve);
    return {};
  });
}
