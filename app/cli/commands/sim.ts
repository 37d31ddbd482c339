import { type Command, Option } from 'commander';
import { parsePath, wholeNumber } from '../arguments.ts';
import { explainFailure } from '../local-file.ts';
import { note } from '../output.ts';
import { answer, globalsOf, untilStopped } from '../session.ts';
import { counted } from '../text.ts';
import { addSimImage } from './sim-image.ts';

interface SimOptions {
  count?: number;
  stock?: '0.1.0' | 'latest';
  blank?: true;
  from?: string;
  dir?: string;
  pairable?: true;
  light?: true;
  paced?: true;
  online?: true;
}

export function addSim(program: Command): void {
  const command = program
    .command('sim')
    .usage('[options] [image]')
    .summary('Run virtual boards, or build an image for them')
    .description('Run virtual boards until stopped. They listen on loopback, or on --interface.')
    .option('--count <boards>', 'how many; otherwise one, or all that --dir keeps', wholeNumber(1, 5000))
    .addOption(
      new Option('--stock [version]', 'run a stand-in for stock MimiClaw')
        .choices(['0.1.0', 'latest'])
        .preset('latest'),
    )
    .addOption(new Option('--blank', 'start with erased flash, to be flashed').conflicts(['stock', 'from']))
    .option('--from <dump>', 'start with the files and settings of a flash dump, gzipped or not', parsePath)
    .option('--dir <dir>', 'keep the boards in this folder between runs', parsePath)
    .option('--pairable', 'hold the pairing window open, as a virtual board has no BOOT button')
    .option('--light', 'run the firmware on Node itself, for fleets of hundreds')
    .option('--paced', "take a real board's time for flash, Wi-Fi and reboots")
    .option('--online', 'let the boards reach beyond loopback, with any keys that a dump holds')
    .action(async (options: SimOptions) => {
      const stopped = untilStopped();
      const { startVirtualFleet } = await import('../../simulator/fleet.ts');
      const fleet = await startVirtualFleet({
        ...options,
        interfaceAddress: globalsOf(command).interface,
        onReady: (board) =>
          answer(command, board, [
            `${board.id}  ${board.host}:${options.stock ? board.gatewayPort : board.port}  ${board.serial}`,
          ]),
      }).catch((error: unknown) => {
        throw explainFailure(error, 'use');
      });
      note(`Running ${counted(fleet.boards.length, 'virtual board')}. Ctrl-C stops them.`);
      if (!options.pairable && !options.stock) note('Without --pairable they pair only through their port.');
      await stopped;
      await fleet.close();
    });
  addSimImage(command);
}
