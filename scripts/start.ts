// `npm start`: opens the window, or serves it to a browser where Electron cannot run.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { fileURLToPath } from 'node:url';
import { downloadElectron, findElectron, hasDisplay } from './electron-runtime.ts';

const ROOT = fileURLToPath(new URL('..', import.meta.url));
/** An Electron that fails this soon never showed its window. */
const LAUNCH_MS = 10_000;
const PARENT_POLL_MS = 500;
const parent = process.ppid;
const args = process.argv.slice(2);

async function run(command: string, commandArgs: string[]): Promise<{ status: number; stopped: boolean }> {
  const child = spawn(command, commandArgs, { stdio: 'inherit' });
  const signals = ['SIGINT', 'SIGTERM'] as const;
  const pass = (signal: NodeJS.Signals): boolean => child.kill(signal);
  signals.forEach((signal) => process.on(signal, pass));
  // npm passes a request to end only to its shell, which ends without passing it on.
  const orphaned = setInterval(() => process.ppid === parent || child.killed || child.kill(), PARENT_POLL_MS);
  const [status] = (await once(child, 'exit').catch(() => [1])) as [number | null];
  clearInterval(orphaned);
  signals.forEach((signal) => process.off(signal, pass));
  return { status: status ?? 1, stopped: child.killed };
}

/** Gives the reason if there can be no window. */
async function openWindow(): Promise<string | null> {
  if (!hasDisplay()) return 'There is no display';
  if (!findElectron()) console.log("Downloading Electron's runtime, once.");
  const electron = findElectron() ?? downloadElectron();
  if (!electron) return "Electron's runtime could not be downloaded";
  // Chromium does not start as root with its sandbox on.
  const asRoot = process.getuid?.() === 0 ? ['--no-sandbox'] : [];
  // Electron reads a switch's value only after an equals sign.
  const switches = args
    .join('\0')
    .replace(/(--data|--interface)\0/g, '$1=')
    .split('\0')
    .filter(Boolean);
  const startedAt = performance.now();
  const { status, stopped } = await run(electron, [ROOT, ...asRoot, ...switches]);
  if (status !== 0 && !stopped && performance.now() - startedAt < LAUNCH_MS) return 'Electron did not start';
  process.exitCode = status;
  return null;
}

const obstacle = await openWindow();
if (obstacle) {
  console.log(`${obstacle}, so the same window is served to your browser.`);
  console.log('To see the main job in this terminal instead, run: npx mimifleet demo');
  const cli = fileURLToPath(new URL('../bin/mimifleet.js', import.meta.url));
  process.exitCode = (await run(process.execPath, [cli, 'serve', ...args])).status;
}
