import { useFileDialog } from '@vueuse/core';
import { FleetError } from '../../api/errors.ts';
import { t } from '../locales/i18n.ts';
import { readUpload } from './upload.ts';

/** Of its thousands of files, only those that are asked for are opened. */
export interface Folder {
  name: string;
  /** Gives a file in base64, by its path within the folder. */
  read: (path: string) => Promise<string>;
}

export interface PickedFolder extends Folder {
  files: ReadonlyMap<string, File>;
}

/** Gives the function that opens the dialog. */
export function useFolderDialog(onPick: (folder: PickedFolder) => unknown): () => void {
  // Reset, so that a folder which was rebuilt can be picked again.
  const { open, onChange } = useFileDialog({ directory: true, reset: true });
  onChange((picked) => {
    const name = picked?.[0]?.webkitRelativePath.split('/')[0];
    if (!name) return;
    const files = new Map([...picked].map((file) => [file.webkitRelativePath.slice(name.length + 1), file]));
    onPick({ name, files, read: (path) => readFound(path, files.get(path)) });
  });
  return () => open();
}

export function droppedFolder(folder: FileSystemDirectoryEntry): Folder {
  const find = (path: string): Promise<File | undefined> =>
    new Promise((resolve) => {
      const missing = (): void => resolve(undefined);
      folder.getFile(path, {}, (entry) => (entry as FileSystemFileEntry).file(resolve, missing), missing);
    });
  return { name: folder.name, read: async (path) => readFound(path, await find(path)) };
}

async function readFound(path: string, file: File | undefined): Promise<string> {
  if (!file) throw new FleetError('not-found', t('common.lacks', { path }));
  return readUpload(file);
}
