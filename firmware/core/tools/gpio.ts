import { BoardError } from '../../protocol/errors.ts';
import type { Tool, ToolInput } from '../agent/agent.ts';
import type { Board } from '../board/board.ts';

const PIN = { type: 'integer', description: 'The GPIO number' } as const;

const levelName = (level: 0 | 1 | null): string => (level ? 'HIGH' : 'LOW');

export function gpioTools({ pins }: Board): Tool[] {
  const pinOf = ({ pin }: ToolInput): number => {
    if (typeof pin !== 'number' || !Number.isInteger(pin)) {
      throw new BoardError('invalid', "'pin' required (integer)");
    }
    pins.requireUsable(pin);
    return pin;
  };
  const stateOf = ({ state }: ToolInput): 0 | 1 => {
    if (state !== 0 && state !== 1) throw new BoardError('invalid', "'state' required (0 or 1)");
    return state;
  };
  const change = (input: ToolInput): string => {
    const { pin, label } = pins.read(pinOf(input));
    return `set pin ${pin}${label ? ` (${label})` : ''} ${levelName(stateOf(input))}`;
  };
  return [
    {
      name: 'gpio_write',
      description: 'Drive a pin high or low. It may switch a real device.',
      fields: { pin: PIN, state: { type: 'integer', description: '1 for high, 0 for low' } },
      required: ['pin', 'state'],
      guarded: (input) => (pins.isConfirmationWaived(pinOf(input)) ? null : change(input)),
      guardedWhenLate: change,
      run(input, { chat }) {
        const [pin, state] = [pinOf(input), stateOf(input)];
        pins.set(pin, state, chat ? `the agent (${chat.channel})` : 'console');
        return `Pin ${pin} set to ${levelName(state)}`;
      },
    },
    {
      name: 'gpio_read',
      description: 'Read the level of a pin, without changing it.',
      fields: { pin: PIN },
      required: ['pin'],
      run(input) {
        const { pin, level } = pins.read(pinOf(input));
        return `Pin ${pin} = ${levelName(level)}`;
      },
    },
    {
      name: 'gpio_read_all',
      description: 'Read the level of every allowed pin, without changing any.',
      fields: {},
      required: [],
      run() {
        const usable = pins.list().filter(({ blocked }) => !blocked);
        const states = usable.map(({ pin, level }) => `${pin}=${levelName(level)}`);
        return `GPIO states: ${states.join(', ') || '(no pin is allowed)'}`;
      },
    },
  ];
}
