import type { Command } from 'commander';
import type { FleetClient } from '../../api/client.ts';
import { isPortName } from '../../api/port-name.ts';
import type { Board } from '../../api/records.ts';
import { parsePort } from '../arguments.ts';
import { onEachBoard, selectBoards } from '../boards.ts';
import { noteKeyInFile } from '../key-notice.ts';
import { note } from '../output.ts';
import { confirm } from '../prompts.ts';
import { answer, connect } from '../session.ts';

/** A host with a dot, `localhost`, anything with a port, or an IPv6 address. */
const ADDRESS = /^(?!tag:)(?:[^,]*\.[^,]*|localhost|[^,:]+:\d+|[^,]*::[^,]*|\[[^,]*)$/i;

export function addAdopt(program: Command): void {
  const command = program
    .command('adopt')
    .summary('Pair with boards, or add stock ones')
    .description(
      'Pair with boards, or add stock ones. Over the network, press BOOT on each first: that lets a board with no pairing accept one for 60 seconds. ' +
        'A USB port needs no press. Adopting a board again does no harm.',
    )
    .argument(
      '<boards|address|port>',
      'names, ids or "all" that are found, joined by commas; HOST[:PORT]; or a serial port',
    )
    .action(async (target: string) => {
      const client = await connect(command);
      if (isPortName(target)) {
        const board = await client.call('usb.adopt', { port: parsePort(target) });
        answer(command, [{ id: board.id, name: board.name }], [`Adopted ${board.name} (${board.id}).`]);
        showNotices(board);
        return noteKeyInFile(client);
      }
      const boards = await selectBoards(client, await toSelector(client, target), 'tried', 'found');
      const changed = boards.filter(({ problem }) => problem?.code === 'certificate-changed');
      const trusted = changed.length > 0 && (await confirmCertificates(command, changed)) ? changed : [];
      await onEachBoard(
        command,
        boards,
        async (board) => {
          const trustNewCertificate = trusted.includes(board);
          const adopted = await client.call('fleet.adopt', { boardId: board.id, trustNewCertificate });
          showNotices(adopted);
          return { id: adopted.id, name: adopted.name };
        },
        (done) => done.map(({ result }) => `Adopted ${result.name} (${result.id}).`),
      );
      await noteKeyInFile(client);
    });
}

function showNotices({ name, notices }: Board): void {
  for (const { message } of notices) note(`${name}: ${message}`);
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
