import { app, utilityProcess } from 'electron';
import { spawn } from 'node:child_process';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

const CLI = new URL('mimifleet.js', import.meta.url);
const ENGINE = fileURLToPath(new URL('engine-process.js', import.meta.url));

/**
 * The desktop app's `mimifleet`, which `resources/desktop/mimifleet` starts. The fuses keep Electron from acting
 * as Node, so the command runs here, in a main process that opens no window and runs no script but these two.
 */
export function runCommand(): void {
  const args = process.argv.slice(process.argv.indexOf('--') + 1);
  if (process.platform === 'darwin') standAsideForWindow();
  // Only when ready, as Electron sets signal handlers of its own while it starts.
  void app.whenReady().then(() => (args[0] === ENGINE ? runEngine(args.slice(1)) : runCli(args)));
}

/** macOS takes a running command for the app, and tells it to open in place of starting another process. */
function standAsideForWindow(): void {
  app.setActivationPolicy('prohibited');
  app.on('activate', () => spawn(app.getPath('exe'), { detached: true, stdio: 'ignore' }).unref());
}

async function runCli(args: string[]): Promise<void> {
  // It starts its engine as `execPath ENGINE ARGS`, which thus leads back here.
  process.execPath = join(process.resourcesPath, 'bin/mimifleet');
  process.argv = [process.execPath, ...args];
  // Electron's reading of its archive sets one off, which is nothing to the user.
  process.noDeprecation = true;
  // Electron's own ignores `exitCode`.
  process.exit = (status = process.exitCode) => app.exit(Number(status ?? 0)) as never;
  await import(CLI.href).catch((error: unknown) => {
    console.error(error);
    process.exitCode = 1;
  });
  // Unlike Node, Electron does not end once its output has been taken.
  for (const stream of [process.stdout, process.stderr]) await new Promise((done) => stream.write('', done));
  process.exit();
}

/** Not in this process, where `process.exit` returns: an engine that found the folder held could carry on. */
function runEngine(args: string[]): void {
  const engine = utilityProcess.fork(ENGINE, args).on('exit', (status) => app.exit(status));
  for (const signal of ['SIGINT', 'SIGTERM']) {
    process.on(signal, () => (engine.pid === undefined ? app.exit() : process.kill(engine.pid, signal)));
  }
}
