import type { Command } from 'commander';
import { BOARD_HELP, selectBoard } from '../boards.ts';
import { EXIT_FAILED } from '../exit-status.ts';
import { readFilledText } from '../local-file.ts';
import { answer, connect } from '../session.ts';
import { table } from '../text.ts';

export function addWifi(program: Command): void {
  const command = program
    .command('wifi')
    .summary("List a board's networks, or join one")
    .description(
      'List the networks that a board sees. With a name, join that one over USB and test the way to the board.',
    )
    .argument('<board>', BOARD_HELP)
    .argument('[ssid]', "the network's name")
    .option('--password-file <file>', 'a file with the password; without it, the network is open')
    .action(
      async (selector: string, ssid: string | undefined, { passwordFile }: { passwordFile?: string }) => {
        const password =
          passwordFile === undefined
            ? ''
            : await readFilledText(passwordFile, 'For an open network, leave --password-file out.');
        const client = await connect(command);
        const { id: boardId, name } = await selectBoard(client, selector, 'online');
        if (ssid === undefined) {
          const networks = await client.call('setup.networks', { boardId });
          const rows = networks.map((network) => [network.ssid, `${network.rssi} dBm`, network.security]);
          return answer(command, networks, table([['NETWORK', 'SIGNAL', 'SECURITY'], ...rows]));
        }
        await client.call('setup.join', { boardId, ssid, password });
        const reach = await client.call('setup.reach', { boardId });
        answer(command, reach, [reach.message ?? `${name} answers at ${reach.address ?? ''}.`]);
        if (reach.cause && reach.cause !== 'no-multicast') process.exitCode = EXIT_FAILED;
      },
    );
}
