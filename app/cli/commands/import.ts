import { basename } from 'node:path';
import type { Command } from 'commander';
import { readUpload } from '../local-file.ts';
import { note } from '../output.ts';
import { answer, connect } from '../session.ts';
import { counted, oneLine } from '../text.ts';

export function addImport(program: Command): void {
  const command = program
    .command('import')
    .description('Add the files of a flash dump as a board')
    .argument('<dump>', 'a flash dump or SPIFFS image, gzipped or not')
    .action(async (path: string) => {
      const data = await readUpload(path);
      const client = await connect(command);
      const { board, files, problems } = await client.call('images.import', {
        fileName: basename(path),
        data,
      });
      answer(command, { id: board.id, ...(problems.length > 0 && { problems }) }, [
        `Imported ${counted(files, 'file')} as ${board.name} (${board.id}).`,
      ]);
      for (const problem of problems) note(oneLine(problem));
    });
}
