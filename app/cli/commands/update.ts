import { type Command, InvalidArgumentError } from 'commander';
import { DEFAULT_WATCH_SECONDS, type Hours, parseHours } from '../../api/rollouts.ts';
import { parseSeconds } from '../arguments.ts';
import { BOARDS_HELP, selectBoards } from '../boards.ts';
import { findImage } from '../library.ts';
import { note } from '../output.ts';
import { followToEnd, REBOOT_WARNING } from '../rollout-view.ts';
import { connect } from '../session.ts';
import { counted } from '../text.ts';

export function addUpdate(program: Command): void {
  const command = program
    .command('update')
    .summary('Update boards over the air')
    .description(
      'Update boards over the air: one canary, then growing waves, halting at the first failure. Each board ' +
        'reboots and keeps its output levels; one that does not start properly goes back to its old version. ' +
        'Ctrl-C leaves the rollout running: see `mimifleet rollout`.',
    )
    .argument(
      '<image>',
      'an app image, a build folder, or a version or digest that `mimifleet firmware` lists',
    )
    .argument('<boards>', BOARDS_HELP)
    .option(
      '--watch <seconds>',
      `watch each wave this long for crashes and heap loss (default: ${DEFAULT_WATCH_SECONDS}, and the last wave not at all)`,
      parseSeconds,
    )
    .option('--hours <span>', 'update only between these local times, such as 22:00-06:00', parseSpan)
    .action(async (source: string, selector: string, { watch, hours }: { watch?: number; hours?: Hours }) => {
      const client = await connect(command);
      const { sha256, version } = await findImage(client, source);
      const boardIds = (await selectBoards(client, selector, 'online')).map(({ id }) => id);
      const { id } = await client.call('rollouts.start', { sha256, boardIds, watchSeconds: watch, hours });
      note(`Rollout ${id}: ${counted(boardIds.length, 'board')} to ${version}. ${REBOOT_WARNING}`);
      await followToEnd(command, client, id);
    });
}

function parseSpan(text: string): Hours {
  const hours = parseHours(text);
  if (hours) return hours;
  throw new InvalidArgumentError('It must be two different times of day, such as 22:00-06:00.');
}
