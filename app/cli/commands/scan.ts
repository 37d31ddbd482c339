import type { Command } from 'commander';
import { MAX_SCAN_ADDRESSES } from '../../api/limits.ts';
import { wholeNumber } from '../arguments.ts';
import { note } from '../output.ts';
import { answer, connect } from '../session.ts';
import { describeBoards, summarise } from './list.ts';

export function addScan(program: Command): void {
  const command = program
    .command('scan')
    .summary('Look for boards in a range of addresses')
    .description(
      `Look for managed and stock boards in up to ${MAX_SCAN_ADDRESSES} addresses of a network that is yours. ` +
        'A stock board gets a TCP connection and nothing over it.',
    )
    .argument('<range>', '192.168.1.0/24, 192.168.1.10-60 or 192.168.1.10-192.168.2.60')
    .option('--management-port <port>', 'where it is not 18790', wholeNumber(1, 65_535))
    .option('--gateway-port <port>', 'where it is not 18789', wholeNumber(1, 65_535))
    .action(async (range: string, options: { managementPort?: number; gatewayPort?: number }) => {
      const client = await connect(command);
      const boards = await client.call('discovery.scan', { range, ...options });
      answer(command, boards.map(summarise), boards.length > 0 ? describeBoards(boards) : []);
      if (boards.length === 0) note('No board answers in that range.');
      else if (boards.some(({ adopted }) => !adopted)) note('Add one with `mimifleet adopt ADDRESS`.');
    });
}
