import type { Command } from 'commander';
import type { Board } from '../../api/records.ts';
import { parseSeconds } from '../arguments.ts';
import { NONE_FOUND, WAIT_MS } from '../boards.ts';
import { note } from '../output.ts';
import { answer, connect } from '../session.ts';
import { counted, formatTime, MISSING, table } from '../text.ts';

export function addList(program: Command): void {
  const command = program
    .command('list')
    .description('List the fleet, and the boards found on the network')
    .option('--wait <seconds>', 'the longest to wait for discovery and links', parseSeconds, WAIT_MS / 1000)
    .action(async ({ wait }: { wait: number }) => {
      const client = await connect(command);
      const boards = await client.call('fleet.survey', { waitMs: wait * 1000 });
      answer(command, boards.map(summarise), boards.length > 0 ? describeBoards(boards) : []);
      if (boards.length === 0) note(`${NONE_FOUND} With no board at hand, try \`mimifleet demo\`.`);
      else if (boards.some(({ status }) => status === 'unpaired'))
        note("To pair, press a board's BOOT button and run `mimifleet adopt BOARDS` within a minute.");
    });
}

export function summarise({ id, name, status, kind, version, address }: Board): Partial<Board> {
  return { id, name, status, kind, version, address };
}

export function describeBoards(boards: Board[]): string[] {
  const collator = new Intl.Collator(undefined, { numeric: true });
  const byName = boards.toSorted((a, b) => collator.compare(a.name, b.name));
  return table([
    ['NAME', 'ID', 'STATUS', 'KIND', 'VERSION', 'ADDRESS'],
    ...byName.map((board) => [
      board.name,
      board.id,
      board.status,
      board.virtual ? `${board.kind}, virtual` : board.kind,
      board.version ?? MISSING,
      (board.onUsb ? board.port : (board.address ?? board.port)) ?? MISSING,
      remarkOn(board),
    ]),
  ]);
}

function remarkOn({ update, problem, status, lastSeen, inboxSize, notices }: Board): string {
  if (update) return `updating to ${update.version}`;
  if (problem) return problem.message;
  if (status === 'offline' && lastSeen !== null) return `last seen ${formatTime(lastSeen)}`;
  if (notices.length > 0) return notices.map(({ code }) => code.replace('-', ' ')).join(', ');
  return inboxSize > 0 ? `${counted(inboxSize, 'item')} in its inbox` : '';
}
