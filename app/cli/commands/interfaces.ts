import { Argument, type Command } from 'commander';
import { note } from '../output.ts';
import { answer, connect } from '../session.ts';
import { table } from '../text.ts';

export function addInterfaces(program: Command): void {
  const command: Command = program
    .command('interfaces')
    .usage('[options] [name on|off]')
    .description('Show or choose the networks on which boards are looked for')
    .argument('[name]', 'a network interface')
    .addArgument(new Argument('[state]', 'whether to look on it').choices(['on', 'off']))
    .action(async (name: string | undefined, state: 'on' | 'off' | undefined) => {
      if (name !== undefined && !state) command.error('error: the name must be followed by on or off');
      const client = await connect(command);
      const settings = await (name === undefined
        ? client.call('discovery.get', {})
        : client.call('discovery.set', { name, enabled: state === 'on' }));
      const rows = settings.interfaces.map((row) => [
        row.name,
        row.address,
        row.enabled ? 'on' : 'off',
        row.problem ?? '',
      ]);
      answer(command, settings, table([['NAME', 'ADDRESS', 'DISCOVERY'], ...rows]));
      if (settings.confined) note('The list is fixed by --interface.');
    });
}
