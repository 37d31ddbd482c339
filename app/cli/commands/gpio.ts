import { Argument, type Command, Option } from 'commander';
import type { FleetClient } from '../../api/client.ts';
import { FleetError } from '../../api/errors.ts';
import { MAX_PULSE_MS, MIN_PULSE_MS } from '../../api/limits.ts';
import type { Board, Pin } from '../../api/records.ts';
import { wholeNumber } from '../arguments.ts';
import { BOARD_HELP, selectBoard } from '../boards.ts';
import { note } from '../output.ts';
import { confirm } from '../prompts.ts';
import { answer, connect } from '../session.ts';
import { formatTime, MISSING, table } from '../text.ts';

const LEVELS = { high: 1, low: 0, release: null } as const;
const PULLS = { up: 'up', down: 'down', none: null } as const;
const BLOCKED_BY = {
  usb: 'used by USB',
  flash: 'used by the flash',
  psram: 'used by the PSRAM',
  'not-allowed': 'not among the allowed pins',
};

type Wanted = keyof typeof LEVELS | 'toggle' | undefined;

interface Options {
  pulse?: number;
  label?: string;
  pull?: keyof typeof PULLS;
  atBoot?: keyof typeof LEVELS;
}

export function addGpio(program: Command): void {
  const command: Command = program
    .command('gpio')
    .summary("Show a board's pins, or set one")
    .description(
      "Show a board's pins, or set one. Showing a pin does not change it, except on stock firmware, where it asks first.",
    )
    .argument('<board>', BOARD_HELP)
    .argument('[pin]', 'a GPIO number or a label')
    .addArgument(
      new Argument('[level]', 'drive the pin, or release it to an input').choices([
        ...Object.keys(LEVELS),
        'toggle',
      ]),
    )
    .option(
      '--pulse <ms>',
      'drive high or low for this long, and then the other level',
      wholeNumber(MIN_PULSE_MS, MAX_PULSE_MS),
    )
    .option('--label <text>', 'name the pin, for you and the agent; empty removes the name')
    .addOption(new Option('--pull <way>', 'its resistor while it is an input').choices(Object.keys(PULLS)))
    .addOption(new Option('--at-boot <level>', 'its level after a power cut').choices(Object.keys(LEVELS)))
    .action(async (selector: string, named: string | undefined, wanted: Wanted, options: Options) => {
      if (named === undefined && Object.keys(options).length > 0) command.error('error: name a pin');
      if (options.pulse && wanted !== 'high' && wanted !== 'low')
        command.error('error: --pulse needs high or low');
      const client = await connect(command);
      const board = await selectBoard(client, selector, 'online');
      const pins = await client.call('gpio.list', { boardId: board.id });
      const readingReleases = !board.capabilities.includes('gpio-levels');
      if (named === undefined) {
        if (readingReleases) note(`${board.name} cannot read pins without releasing them, so none was read.`);
        return answer(command, pins, describePins(pins));
      }
      const found = pins.find(({ pin, label }) =>
        /^\d+$/.test(named) ? pin === Number(named) : label?.toLowerCase() === named.trim().toLowerCase(),
      );
      if (!found) throw new FleetError('not-found', `${board.name} has no GPIO ${named}.`);
      const setUp = await configure(client, board, found, options);
      if (readingReleases && !wanted) {
        const warning = `${board.name} reads a pin by making it an input, which releases whatever GPIO ${found.pin} drives.`;
        if (!(await confirm(command, warning, 'Read it?')))
          throw new FleetError('usage', 'The pin was not read.');
      }
      const result =
        wanted || readingReleases ? await drive(client, board, found, wanted ?? 'release', options) : setUp;
      const { pin, mode, level, label, pull, atBoot } = result;
      answer(command, { pin, mode, level, label, pull, atBoot }, describePins([result]));
    });
}

async function configure(
  client: FleetClient,
  board: Board,
  found: Pin,
  { label, pull, atBoot }: Options,
): Promise<Pin> {
  if (label === undefined && !pull && !atBoot) return found;
  return client.call('gpio.configure', {
    boardId: board.id,
    pin: found.pin,
    label,
    pull: pull && PULLS[pull],
    atBoot: atBoot && LEVELS[atBoot],
  });
}

function drive(
  client: FleetClient,
  board: Board,
  { pin }: Pin,
  wanted: NonNullable<Wanted>,
  { pulse }: Options,
): Promise<Pin> {
  const target = { boardId: board.id, pin };
  if (wanted === 'toggle') return client.call('gpio.toggle', target);
  const level = LEVELS[wanted];
  return pulse && level !== null
    ? client.call('gpio.pulse', { ...target, level, ms: pulse })
    : client.call('gpio.set', { ...target, level });
}

export function describePins(pins: Pin[]): string[] {
  const word = (level: 0 | 1): string => (level ? 'high' : 'low');
  const rows = pins.map(({ pin, mode, level, blocked, label, pull, atBoot, changed, pulsing }) => [
    String(pin),
    mode,
    level === null ? MISSING : word(level),
    [
      blocked && BLOCKED_BY[blocked],
      label && JSON.stringify(label),
      pulsing && 'in a pulse',
      pull && `pull-${pull}`,
      atBoot !== undefined && `${word(atBoot)} at boot`,
      changed && `set by ${changed.by}, ${formatTime(changed.at)}`,
    ]
      .filter(Boolean)
      .join('; '),
  ]);
  return table([['PIN', 'MODE', 'LEVEL'], ...rows], [0]);
}
