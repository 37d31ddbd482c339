import { writeFile } from 'node:fs/promises';
import { type Command, Option } from 'commander';
import { parsePath } from '../arguments.ts';
import { explainFailure } from '../local-file.ts';
import { answer } from '../session.ts';

interface ImageOptions {
  out: string;
  fault?: 'crash-on-boot';
  release?: true;
}

export function addSimImage(sim: Command): void {
  const command: Command = sim
    .command('image')
    .description('Write an app image that virtual boards run, and that a real board is never given')
    .argument('<version>', 'the version that it reports')
    .requiredOption('--out <path>', 'where to write it', parsePath)
    .addOption(
      new Option('--fault <fault>', 'build in a fault, to try a rollback').choices(['crash-on-boot']),
    )
    .option('--release', 'write a whole build folder')
    .action(async (version: string, { out, fault, release }: ImageOptions) => {
      if (version.trim() === '') command.error('error: the version is empty');
      const { buildVirtualImage, writeVirtualRelease } = await import('../../simulator/virtual-image.ts');
      try {
        if (release) await writeVirtualRelease(out, { version, fault });
        else await writeFile(out, await buildVirtualImage({ version, fault }));
      } catch (error) {
        throw explainFailure(error, 'write', out);
      }
      answer(command, { path: out, version }, [`Wrote ${version}, for virtual boards, to ${out}.`]);
    });
}
