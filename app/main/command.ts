import { app } from 'electron';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

const CLI = new URL('mimifleet.js', import.meta.url);
const ENGINE = new URL('engine-process.js', import.meta.url);

/**
 * The desktop app's `mimifleet`, which `resources/desktop/mimifleet` starts. The fuses keep Electron from acting as
 * Node, so the command runs here, in a main process that opens no window and runs no script but these two.
 */
export function runCommand(): void {
  const args = process.argv.slice(process.argv.indexOf('--') + 1);
  // The command starts its engine as `execPath SCRIPT ARGS`, which leads back here.
  process.execPath = join(process.resourcesPath, 'bin/mimifleet');
  process.argv = [process.execPath, ...args];
  if (process.platform === 'darwin') app.setActivationPolicy('prohibited');
  // Electron would show a dialog and carry on. The script's own listener may come first.
  const failOnFault = (): unknown => process.on('uncaughtException', () => app.exit(1));
  // Only when ready, as Electron sets signal handlers of its own while it starts.
  void app.whenReady().then(async () => {
    if (args[0] === fileURLToPath(ENGINE)) {
      failOnFault();
      await import(ENGINE.href).catch(() => app.exit(1));
    } else {
      await import(CLI.href);
      await Promise.all([process.stdout, process.stderr].map(flush));
      app.exit(Number(process.exitCode ?? 0));
    }
  });
}

function flush(stream: NodeJS.WriteStream): Promise<unknown> {
  return new Promise((resolve) => stream.write('', resolve));
}
