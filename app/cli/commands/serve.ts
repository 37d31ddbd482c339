import type { Command } from 'commander';
import { wholeNumber } from '../arguments.ts';
import { note } from '../output.ts';
import { answer, engineOptions, untilStopped } from '../session.ts';

export function addServe(program: Command): void {
  const command = program
    .command('serve')
    .summary('Run without a window, and serve the app to a browser')
    .description(
      'Run until stopped, and serve the app to a browser on this computer. The address holds its token.',
    )
    .option('--port <port>', 'the port to listen on; a free one unless given', wholeNumber(0, 65_535))
    .action(async ({ port }: { port?: number }) => {
      const stopped = untilStopped();
      const { serveWindow } = await import('../../engine/serve/server.ts');
      const { startDemoFleet } = await import('../../simulator/demo-fleet.ts');
      const server = await serveWindow({
        ...engineOptions(command),
        port,
        startDemoFleet,
        onStorageFault: note,
      });
      answer(command, { url: server.url }, [server.url]);
      note('Open that address in a browser. Whoever has it controls your boards. Ctrl-C stops the server.');
      await stopped;
      await server.close();
    });
}
