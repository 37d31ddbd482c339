import type { Command } from 'commander';
import type { FleetClient } from '../../api/client.ts';
import type { Board } from '../../api/records.ts';
import { onEachBoard, selectBoards } from '../boards.ts';
import { confirm, connect } from '../session.ts';

/** A host with a dot, `localhost`, anything with a port, or an IPv6 address. */
const ADDRESS = /^(?!tag:)(?:[^,]*\.[^,]*|localhost|[^,:]+:\d+|[^,]*::[^,]*|\[[^,]*)$/i;

export function addAdopt(program: Command): void {
  const command = program
    .command('adopt')
    .summary('Pair with boards')
    .description(
      'Pair with boards. Press BOOT on each first: that lets a board with no pairing accept one for 60 seconds. ' +
        'Adopting a board again does no harm.',
    )
    .argument('<boards|address>', 'names, ids or "all" that are found, joined by commas; or HOST[:PORT]')
    .action(async (target: string) => {
      const client = await connect(command);
      const boards = await selectBoards(client, await toSelector(client, target), 'tried', 'found');
      const changed = boards.filter(({ problem }) => problem?.code === 'certificate-changed');
      const trusted = changed.length > 0 && (await confirmCertificates(command, changed)) ? changed : [];
      await onEachBoard(
        command,
        boards,
        async (board) => {
          const trustNewCertificate = trusted.includes(board);
          const { name } = await client.call('fleet.adopt', { boardId: board.id, trustNewCertificate });
          return { name };
        },
        (done) => done.map(({ board, result }) => `Adopted ${result.name} (${board.id}).`),
      );
    });
}

async function toSelector(client: FleetClient, target: string): Promise<string> {
  if (!ADDRESS.test(target)) return target;
  // A board may be named `lab.2`, which must not be looked up as a host.
  const known = await client.call('fleet.list', {});
  if (known.some(({ name }) => name.toLowerCase() === target.toLowerCase())) return target;
  return (await client.call('fleet.addAddress', { address: target })).id;
}

function confirmCertificates(command: Command, boards: Board[]): Promise<boolean> {
  const names = boards.map(({ name }) => name).join(', ');
  return confirm(
    command,
    `The certificate of ${names} has changed. That is expected after erasing a board; ` +
      'otherwise another device may be posing as it.',
    'Trust the new certificate?',
  );
}
