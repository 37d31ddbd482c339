import { app, BrowserWindow, session, type UtilityProcess, utilityProcess } from 'electron';
import { mkdtempSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import PQueue from 'p-queue';
import type { FleetClient } from '../api/client.ts';
import type { StartDemoFleet } from '../engine/demo.ts';
import { type ConnectOptions, connectToEngine, type Launcher } from '../engine/process/connect.ts';
import { prepareDataFolder, resolveDataFolder } from '../engine/process/data-folder.ts';
import { holdEngine } from '../engine/process/hold.ts';
import { runSwitchboard } from '../engine/serve/switchboard.ts';
import { hasRoom } from '../engine/store/storage-errors.ts';
import { notifyOfAlerts } from './alert-notifications.ts';
import { APP_ID } from './app-id.ts';
import { confineContents, confineSession } from './confinement.ts';
import { withholdDefaultMenu } from './frame.ts';
import { pageChannel } from './page-channel.ts';
import { declarePageScheme, servePage } from './page-scheme.ts';
import { RolloutWatch } from './rollout-watch.ts';
import { stayInTray } from './tray.ts';
import { createWindow } from './window.ts';

const option = (name: string): string | undefined =>
  app.commandLine.getSwitchValue(name) || process.env[`MIMIFLEET_${name.toUpperCase()}`];
const dataFolder = resolveDataFolder(option('data'));

/** Open windows, the tray, and an engine that still has clients or an update under way. The app ends after the last. */
const unfinished = new Set<Promise<unknown>>();
let ownEngine: UtilityProcess | undefined;
const connecting = new PQueue({ concurrency: 1 });

function outlive<Result>(work: Promise<Result>): Promise<Result> {
  unfinished.add(work);
  return work.finally(() => {
    unfinished.delete(work);
    if (unfinished.size === 0) app.quit();
  });
}

const launch: Launcher = (script, args) => {
  const engine = utilityProcess.fork(script, args, { serviceName: 'Mimi Fleet engine' });
  ownEngine = engine;
  return outlive(new Promise((resolve) => engine.once('exit', resolve)));
};

/** Told to end, the app does not stay on for the engine's other clients. `serve` starts an engine of its own. */
function terminate(): void {
  const pid = ownEngine?.pid;
  if (pid === undefined) return app.exit();
  ownEngine?.once('exit', () => app.exit());
  process.kill(pid, 'SIGTERM');
}

/** One at a time, so that two callers do not each start an engine. */
function connect(how?: Pick<ConnectOptions, 'evenIfRefusing'>): Promise<FleetClient> {
  return connecting.add(() =>
    connectToEngine({ dataFolder, interfaceAddress: option('interface'), launch, ...how }),
  );
}

const startDemoFleet: StartDemoFleet = async () =>
  (await import('../simulator/demo-fleet.ts')).startDemoFleet();

async function runWindow(): Promise<void> {
  const watch = new RolloutWatch();
  // If the engine cannot start, the page's own calls fail too, and it shows why.
  let holding: Promise<(() => void) | undefined> | undefined;
  let isOver = false;
  const hold = (): unknown =>
    (holding ??= holdEngine(connect, {
      onClient(client) {
        watch.follow(client);
        notifyOfAlerts(client, showWindow);
      },
    }).catch(() => (holding = undefined)));
  hold();
  const connectPage: typeof connect = async (how) => {
    const client = await connect(how);
    // The page may have got an engine to start that would not at first.
    if (!how?.evenIfRefusing && !isOver) hold();
    return client;
  };
  await runSwitchboard(pageChannel(createWindow(dataFolder).webContents), {
    connect: connectPage,
    startDemoFleet,
  });
  await stayInTray(watch, showWindow);
  // A hold that began after this would never end, and nor would the app.
  isOver = true;
  (await holding)?.();
}

function showWindow(): void {
  const [window] = BrowserWindow.getAllWindows();
  if (!window) return void outlive(runWindow());
  if (window.isMinimized()) window.restore();
  window.focus();
}

/** The window has to open even if the data folder cannot be used, to say why. */
function windowFolder(): string {
  try {
    prepareDataFolder(dataFolder);
    if (hasRoom(dataFolder)) return join(dataFolder, 'window');
  } catch {
    // The page meets the same error.
  }
  return mkdtempSync(join(tmpdir(), 'mimifleet-window-'));
}

/** Call it before Electron is ready. */
export function runDesktop(): void {
  // The single-instance lock follows this folder, so each data folder has one window.
  app.setPath('userData', windowFolder());
  if (!app.requestSingleInstanceLock()) return app.quit();
  // Windows shows the notifications only of an app that has its shortcut's id.
  if (process.platform === 'win32' && app.isPackaged) app.setAppUserModelId(APP_ID);
  declarePageScheme();
  withholdDefaultMenu();
  app.on('web-contents-created', (_event, contents) => confineContents(contents));
  app.on('second-instance', () => void app.whenReady().then(showWindow));
  app.on('window-all-closed', () => undefined); // Replaces Electron's default, which quits at once.
  app.on('will-quit', (event) => {
    if (unfinished.size > 0) event.preventDefault();
  });
  void app.whenReady().then(() => {
    // Only now, as Electron sets handlers of its own while it starts.
    for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, terminate);
    confineSession(session.defaultSession);
    servePage();
    app.on('activate', showWindow);
    showWindow();
  });
}
