import type { Command } from 'commander';
import { BOARD_HELP, BOARDS_HELP, onEachBoard, selectBoard, selectBoards } from '../boards.ts';
import { agrees } from '../prompts.ts';
import { answer, connect } from '../session.ts';
import { formatTime, table } from '../text.ts';
import { noteSetAside } from './data-set-aside.ts';

export function addForget(program: Command): void {
  const command = program
    .command('forget')
    .summary('Take boards out of the fleet')
    .description(
      "Take boards out of the fleet, and give up this computer's pairing. They keep running, and their history stays in the archive.",
    )
    .argument('<boards>', BOARDS_HELP)
    .option('--erase', 'also erase all that this computer has stored of them')
    .action(async (selector: string, { erase = false }: { erase?: boolean }) => {
      const client = await connect(command);
      const boards = await selectBoards(client, selector, 'tried');
      const names = boards.map(({ name }) => name).join(', ');
      if (erase) await noteSetAside(client);
      if (
        erase &&
        !(await agrees(
          command,
          `This erases the stored files, chats, logs and backups of ${names} for good.`,
        ))
      )
        return;
      await onEachBoard(
        command,
        boards,
        async ({ id: boardId, name }) => ({
          name,
          ...(await client.call('fleet.forget', { boardId, erase })),
        }),
        (done) =>
          done.map(
            ({ result: { name, stillPaired } }) =>
              `Forgot ${name}.${stillPaired ? ' It was out of reach and keeps the pairing, so adopting it again takes USB.' : ''}`,
          ),
      );
    });
}

export function addReset(program: Command): void {
  const command = program
    .command('reset')
    .description('Erase boards for their next owner')
    .argument('<boards>', BOARDS_HELP)
    .action(async (selector: string) => {
      const client = await connect(command);
      const boards = await selectBoards(client, selector, 'online');
      const names = boards.map(({ name }) => name).join(', ');
      const warning = `This erases the keys, Wi-Fi settings, pairings, memory and conversations on ${names}, and their outputs drop. Setting one up again takes USB.`;
      if (!(await agrees(command, warning))) return;
      await onEachBoard(
        command,
        boards,
        ({ id: boardId }) => client.call('fleet.reset', { boardId }),
        (done) =>
          done.map(
            ({ board, result }) =>
              `Reset ${board.name}. Its history is in the archive, as ${result.archive.id}.`,
          ),
      );
    });
}

export function addArchive(program: Command): void {
  const command = program
    .command('archive')
    .description('List the boards that were forgotten or reset')
    .action(async () => {
      const archived = await (await connect(command)).call('fleet.archive', {});
      const rows = archived.map(({ name, id, archivedAt }) => [name, id, formatTime(archivedAt)]);
      answer(
        command,
        archived,
        archived.length > 0 ? table([['NAME', 'ID', 'SINCE'], ...rows]) : ['The archive is empty.'],
      );
    });
}

export function addPairings(program: Command): void {
  const command = program
    .command('pairings')
    .description('List or revoke the computers that may manage a board')
    .argument('<board>', BOARD_HELP)
    .option('--revoke <id>', 'revoke the pairing with this id, as listed')
    .action(async (selector: string, { revoke }: { revoke?: string }) => {
      const client = await connect(command);
      const { id: boardId } = await selectBoard(client, selector, 'online');
      if (revoke !== undefined) await client.call('pairings.revoke', { boardId, id: revoke });
      const pairings = await client.call('pairings.list', { boardId });
      const rows = pairings.map(({ id, name, thisComputer }) => [
        id,
        name,
        thisComputer ? 'this computer' : '',
      ]);
      answer(command, pairings, table([['ID', 'NAME'], ...rows]));
    });
}
