import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { chromium } from '@playwright/test';
import { findElectron, hasDisplay } from '../../../scripts/electron-runtime.ts';

const { env } = process;

function findBrowser() {
  const names = ['chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable', 'microsoft-edge'];
  const windowsRoots = [env.PROGRAMFILES, env['PROGRAMFILES(X86)'], env.LOCALAPPDATA].flatMap(
    (root) => root ?? [],
  );
  const candidates = [
    ...(env.PATH ?? '').split(delimiter).flatMap((folder) => names.map((name) => join(folder, name))),
    '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome',
    '/Applications/Chromium.app/Contents/MacOS/Chromium',
    ...windowsRoots.map((root) => join(root, 'Google/Chrome/Application/chrome.exe')),
    ...windowsRoots.map((root) => join(root, 'Microsoft/Edge/Application/msedge.exe')),
    chromium.executablePath(),
  ];
  return candidates.find((path) => existsSync(path)) ?? null;
}

const runtime = findElectron();

export const electronPath = hasDisplay() ? runtime : null;
export const browserPath = findBrowser();

export const WHY_NO_ELECTRON = runtime
  ? 'there is no display (try xvfb-run)'
  : 'its runtime is not installed';
export const NOTHING_CAN_RUN = `No journey can run: Electron cannot start, as ${WHY_NO_ELECTRON}, and no Chromium or Chrome was found.`;
