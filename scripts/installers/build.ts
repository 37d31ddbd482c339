// `npm run dist`: this system's installers, in dist/.
import { build, type Configuration } from 'electron-builder';
import { INSTALLER_CONFIG } from './config.ts';
import { buildDeb } from './deb.ts';
import { buildTarball } from './tarball.ts';

/** Gives the folder of the unpacked app. `changes` and `dir`, which makes no installer of it, are for tests. */
export async function packApp(projectDir: string, changes: Configuration = {}, dir = false): Promise<string> {
  let appFolder = '';
  const afterPack: Configuration['afterPack'] = ({ appOutDir }) => void (appFolder = appOutDir);
  const config = { ...structuredClone(INSTALLER_CONFIG), afterPack, ...changes };
  await build({ projectDir, dir, publish: 'never', config });
  return appFolder;
}

if (import.meta.main) {
  const appFolder = await packApp(process.cwd());
  if (process.platform === 'linux') {
    console.log(buildTarball(appFolder));
    console.log(await buildDeb(appFolder, 'xz'));
  }
}
