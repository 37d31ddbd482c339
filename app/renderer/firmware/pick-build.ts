import { type Build, readBuildFolder } from '../../api/build-folder.ts';
import { FleetError } from '../../api/errors.ts';
import { t } from '../locales/i18n.ts';
import { readUpload } from '../shared/upload.ts';

/** Reads a build from what a folder picker gives. Of its thousands of files, only those that it names are opened. */
export function buildFromFiles(files: Iterable<File>): Promise<Build> {
  const byPath = new Map([...files].map((file) => [file.webkitRelativePath.replace(/^[^/]*\//, ''), file]));
  return readBuild((path) => Promise.resolve(byPath.get(path)));
}

export function droppedBuild(folder: FileSystemDirectoryEntry): Promise<Build> {
  return readBuild(
    (path) =>
      new Promise((resolve) => {
        const missing = (): void => resolve(undefined);
        folder.getFile(path, {}, (entry) => (entry as FileSystemFileEntry).file(resolve, missing), missing);
      }),
  );
}

function readBuild(find: (path: string) => Promise<File | undefined>): Promise<Build> {
  return readBuildFolder(async (path) => {
    const file = await find(path);
    if (!file) throw new FleetError('not-found', t('rollouts.library.lacks', { path }));
    return readUpload(file);
  });
}
