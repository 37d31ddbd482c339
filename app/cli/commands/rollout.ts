import { Argument, type Command } from 'commander';
import { describeCounts, type Rollout, type RolloutAction } from '../../api/rollouts.ts';
import { parseNumber } from '../arguments.ts';
import { note } from '../output.ts';
import { describeRolloutBoards, followToEnd, REBOOT_WARNING } from '../rollout-view.ts';
import { answer, connect } from '../session.ts';
import { counted, formatTime, MISSING, table } from '../text.ts';

const ACTIONS: Record<RolloutAction, string> = {
  pause: 'Start no more boards. Those that have restarted are seen through',
  resume: 'Go on after a pause or a halt, leaving the failures as they are',
  cancel: 'End a rollout for good, queued boards included',
  retry: 'Start a rollout to only the boards that failed',
  back: 'Cancel a rollout, and return each board that took its image to the version it had',
};

export function addRollout(program: Command): void {
  const command = program
    .command('rollout')
    .usage('[options] [ACTION ID]')
    .description('List rollouts; show, follow, pause, resume, cancel, retry or undo one')
    .action(async () => {
      const rollouts = await (await connect(command)).call('rollouts.list', {});
      const none = ['There has been no rollout. Start one with `mimifleet update IMAGE BOARDS`.'];
      answer(command, rollouts, rollouts.length > 0 ? describeRollouts(rollouts) : none);
    });
  const add = (name: string, description: string, run: (id: number) => Promise<void>): void => {
    const id = new Argument('<id>', 'its number').argParser(parseNumber);
    command.command(name).description(description).addArgument(id).action(run);
  };

  add('show', "Show each board's phase or result", async (id) => {
    const rollout = await (await connect(command)).call('rollouts.get', { id });
    answer(command, rollout, [...describeRollouts([rollout]), '', ...describeRolloutBoards(rollout)]);
  });
  add('follow', 'Show progress until each reachable board is final', async (id) => {
    await followToEnd(command, await connect(command), id);
  });
  for (const [action, description] of Object.entries(ACTIONS) as [RolloutAction, string][]) {
    add(action, description, async (id) => {
      const client = await connect(command);
      const rollout = await client.call('rollouts.act', { id, action });
      if (action === 'pause' || action === 'cancel')
        return answer(command, rollout, describeRollouts([rollout]));
      note(`Rollout ${rollout.id}: ${counted(rollout.total, 'board')}. ${REBOOT_WARNING}`);
      await followToEnd(command, client, rollout.id);
    });
  }
}

function describeRollouts(rollouts: Rollout[]): string[] {
  const rows = rollouts.map((rollout) => [
    String(rollout.id),
    formatTime(rollout.startedAt),
    rollout.startedBy ?? MISSING,
    rollout.version ?? 'previous',
    rollout.state,
    describeCounts(rollout),
    rollout.reason ?? '',
  ]);
  return table([['ID', 'STARTED', 'BY', 'VERSION', 'STATE', 'BOARDS'], ...rows]);
}
