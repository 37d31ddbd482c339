import type { Command } from 'commander';
import { FleetError } from '../../api/errors.ts';
import { namesOf } from '../boards.ts';
import { note } from '../output.ts';
import { answer, connect } from '../session.ts';
import { MISSING, table } from '../text.ts';

export function addPorts(program: Command): void {
  const command = program
    .command('ports')
    .description('List the USB serial ports, without opening any')
    .action(async () => {
      const client = await connect(command);
      const { ports, problem } = await client.call('usb.ports', {});
      if (problem) throw new FleetError('unsupported', problem);
      const nameOf = namesOf(await client.call('fleet.list', {}));
      const rows = ports.map(({ path, chip, boardId, memberId, job }) => [
        path,
        chip ?? 'other device',
        boardId ?? MISSING,
        job ?? (memberId ? nameOf(memberId) : MISSING),
      ]);
      answer(command, ports, rows.length > 0 ? table([['PORT', 'CHIP', 'MAC', 'BOARD'], ...rows]) : []);
      if (rows.length === 0)
        note('No USB serial port. Plug a board in with a data cable, as some only charge.');
    });
}
