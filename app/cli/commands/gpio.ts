import { Argument, type Command } from 'commander';
import { FleetError } from '../../api/errors.ts';
import type { Pin } from '../../api/records.ts';
import { wholeNumber } from '../arguments.ts';
import { BOARD_HELP, selectBoard } from '../boards.ts';
import { note } from '../output.ts';
import { answer, confirm, connect } from '../session.ts';
import { MISSING, table } from '../text.ts';

const LEVELS = { high: 1, low: 0, release: null } as const;
const BLOCKED_BY = {
  usb: 'used by USB',
  flash: 'used by the flash',
  psram: 'used by the PSRAM',
  'not-allowed': 'not among the allowed pins',
};

export function addGpio(program: Command): void {
  const command = program
    .command('gpio')
    .summary("Show a board's pins, or set one")
    .description(
      "Show a board's pins, or set one. Showing a pin does not change it, except on stock firmware, where it asks first.",
    )
    .argument('<board>', BOARD_HELP)
    .argument('[pin]', 'a GPIO number', wholeNumber(0, 255))
    .addArgument(
      new Argument('[level]', 'drive the pin, or release it to an input').choices(Object.keys(LEVELS)),
    )
    .action(async (selector: string, number: number | undefined, wanted: keyof typeof LEVELS | undefined) => {
      const client = await connect(command);
      const { id: boardId, name, capabilities } = await selectBoard(client, selector, 'online');
      const readingReleases = capabilities.includes('gpio') && !capabilities.includes('gpio-levels');
      if (number === undefined) {
        if (readingReleases) note(`${name} cannot read pins without releasing them, so none was read.`);
        const pins = await client.call('gpio.list', { boardId });
        return answer(command, pins, describePins(pins));
      }
      if (readingReleases && !wanted) {
        const warning = `${name} reads a pin by making it an input, which releases whatever GPIO ${number} drives.`;
        if (!(await confirm(command, warning, 'Read it?')))
          throw new FleetError('usage', 'The pin was not read.');
      }
      const found =
        wanted || readingReleases
          ? await client.call('gpio.set', { boardId, pin: number, level: LEVELS[wanted ?? 'release'] })
          : (await client.call('gpio.list', { boardId })).find(({ pin }) => pin === number);
      if (!found) throw new FleetError('not-found', `${name} has no GPIO ${number}.`);
      answer(command, { pin: found.pin, mode: found.mode, level: found.level }, describePins([found]));
    });
}

export function describePins(pins: Pin[]): string[] {
  const rows = pins.map(({ pin, mode, level, blocked }) => [
    String(pin),
    mode,
    level === null ? MISSING : level === 1 ? 'high' : 'low',
    blocked ? BLOCKED_BY[blocked] : '',
  ]);
  return table([['PIN', 'MODE', 'LEVEL'], ...rows], [0]);
}
