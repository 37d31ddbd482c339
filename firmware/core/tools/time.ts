import { BoardError } from '../../protocol/errors.ts';
import type { Tool } from '../agent/agent.ts';
import type { Board } from '../board/board.ts';

export function timeTool({ clock }: Board): Tool {
  return {
    name: 'get_current_time',
    description: "Get the date and time in the board's time zone, and as a Unix time.",
    fields: {},
    required: [],
    run(_input, { chat }) {
      const now = clock.now();
      if (!now) throw new BoardError('unavailable', "the board's clock has not been set yet");
      const { date, time, zoneName, weekday, offset } = clock.local(now);
      const local = `${date} ${time} ${zoneName} (${weekday})`;
      // A model that must work out `at_epoch` from a date gets it wrong.
      return chat ? `${local}\nUTC${offset}, Unix time ${Math.floor(now / 1000)}` : local;
    },
  };
}
