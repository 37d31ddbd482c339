import { readBuildFolder } from '../../api/build-folder.ts';
import type { FirmwareImage } from '../../api/records.ts';
import { call, useEvent } from '../connection/engine.ts';
import { useQuery, type Query } from '../connection/use-query.ts';
import type { Folder } from '../shared/folder.ts';

export function useLibrary(): Query<FirmwareImage[]> {
  const query = useQuery(() => call('updates.library', {}));
  useEvent('library.changed', query.reload);
  return query;
}

export async function addBuild({ read }: Folder): Promise<FirmwareImage> {
  return call('updates.addBuild', { build: await readBuildFolder(read) });
}
