import type { Command } from 'commander';
import { alertDetail, alertTitle } from '../../api/alert-text.ts';
import { FleetError } from '../../api/errors.ts';
import type { Alert } from '../../api/telemetry-records.ts';
import { parseNumber } from '../arguments.ts';
import { answer, connect, untilStopped } from '../session.ts';
import { engineGone } from '../../api/rpc.ts';
import { formatTime, indent, oneLine, table } from '../text.ts';

export function addAlerts(program: Command): void {
  const command = program
    .command('alerts')
    .description('Show what needs attention: offline boards, crash loops, low or leaking heap, full flash')
    .option('--all', 'also alerts that are over or dismissed')
    .option('--follow', 'go on showing new alerts until stopped')
    .option('--dismiss <alert>', 'dismiss the alert with this number', parseNumber)
    .action(async ({ all, follow, dismiss }: { all?: true; follow?: true; dismiss?: number }) => {
      const client = await connect(command);
      if (dismiss !== undefined) {
        const isKnown = (await client.call('alerts.list', {})).some(({ id }) => id === dismiss);
        if (!isKnown) throw new FleetError('not-found', `There is no alert ${dismiss}.`);
        await client.call('alerts.dismiss', { ids: [dismiss] });
      }
      const listed = await client.call('alerts.list', {});
      const alerts = listed.filter(({ endedAt, dismissed }) => all ?? (endedAt === null && !dismissed));
      if (!follow)
        return answer(command, alerts, alerts.length > 0 ? alerts.flatMap(describe) : ['No alerts.']);

      const show = (alert: Alert): void => answer(command, alert, describe(alert));
      alerts.toReversed().forEach(show);
      client.on('alerts.raised', show);
      await Promise.race([
        untilStopped(),
        new Promise((_, reject) => client.onClose(() => reject(engineGone()))),
      ]);
    });
}

function describe(alert: Alert): string[] {
  const over = (endedAt: number | null): string => (endedAt === null ? '' : `over at ${formatTime(endedAt)}`);
  const boards = alert.boards.map((board) => [
    board.name,
    alertDetail(board, 'en', Date.now()),
    over(board.endedAt),
  ]);
  return [
    oneLine(`${alert.id}  ${formatTime(alert.at)}  ${alertTitle(alert, 'en')}`),
    ...table(boards).map(indent),
  ];
}
