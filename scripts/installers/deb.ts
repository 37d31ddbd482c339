import { execFileSync } from 'node:child_process';
import { chmod, cp, mkdir, rm, symlink, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import manifest from '../../package.json' with { type: 'json' };
import { LINUX_EXECUTABLE } from './config.ts';

const RESOURCES = fileURLToPath(new URL('../../resources', import.meta.url));
const HOME = 'opt/mimifleet';

/** dpkg's triggers and udev notice these by themselves, so the package needs no script. */
const SYSTEM_FILES = {
  'usr/share/applications/mimifleet.desktop': 'desktop/mimifleet.desktop',
  'usr/share/icons/hicolor/scalable/apps/mimifleet.svg': 'icon.svg',
  'usr/share/icons/hicolor/128x128/apps/mimifleet.png': 'icon.png',
  'usr/lib/udev/rules.d/70-mimifleet.rules': '70-mimifleet.rules',
};
const COMMANDS = { mimifleet: 'resources/bin/mimifleet', [LINUX_EXECUTABLE]: LINUX_EXECUTABLE };

const run = (command: string, ...args: string[]): string => execFileSync(command, args, { encoding: 'utf8' });

/**
 * Packs electron-builder's unpacked app, and gives the path of the package beside it. electron-builder's own
 * deb target needs a homepage, and would name the command after the window's executable.
 */
export async function buildDeb(appFolder: string, compression: 'xz' | 'none'): Promise<string> {
  const root = `${appFolder}-deb`;
  await rm(root, { recursive: true, force: true });
  await cp(appFolder, join(root, HOME), { recursive: true, verbatimSymlinks: true });
  for (const [path, source] of Object.entries(SYSTEM_FILES))
    await cp(join(RESOURCES, source), join(root, path));
  await mkdir(join(root, 'usr/bin'));
  for (const [name, target] of Object.entries(COMMANDS)) {
    await symlink(`../../${HOME}/${target}`, join(root, 'usr/bin', name));
  }

  const architecture = run('dpkg', '--print-architecture').trim();
  const control = {
    Package: manifest.name,
    // A tilde sorts a pre-release before its release.
    Version: manifest.version.replace('-', '~'),
    Architecture: architecture,
    Maintainer: manifest.productName,
    'Installed-Size': Number.parseInt(run('du', '-sk', '--apparent-size', root)),
    // Chromium loads libX11-xcb only on opening a window, so ldd does not show it, and aborts without it.
    Depends: 'libasound2t64 | libasound2, libgbm1, libgtk-3-0t64 | libgtk-3-0, libnss3, libx11-xcb1, udev',
    Recommends: 'libnotify4, xdg-utils',
    Section: 'electronics',
    Priority: 'optional',
    Description: manifest.description,
  };
  await mkdir(join(root, 'DEBIAN'));
  const fields = Object.entries(control).map(([name, value]) => `${name}: ${value}\n`);
  await writeFile(join(root, 'DEBIAN/control'), fields);

  // Whatever the builder's umask was.
  run('chmod', '-R', 'u=rwX,go=rX', root);
  // Chromium's sandbox needs this where user namespaces are restricted, as on Ubuntu 24.04.
  await chmod(join(root, HOME, 'chrome-sandbox'), 0o4755);
  const deb = join(dirname(appFolder), `${manifest.name}_${manifest.version}_${architecture}.deb`);
  run('dpkg-deb', '--root-owner-group', `-Z${compression}`, '--build', root, deb);
  await rm(root, { recursive: true });
  return deb;
}
