import envPaths from 'env-paths';
import { access, constants, mkdir } from 'node:fs/promises';
import { resolve } from 'node:path';
import { FleetError, toErrorData } from '../../api/errors.ts';

export const LOG_FILE = 'engine.log';

export function resolveDataFolder(chosen: string | undefined): string {
  return resolve(chosen === undefined || chosen === '' ? envPaths('mimifleet', { suffix: '' }).data : chosen);
}

export async function prepareDataFolder(dataFolder: string): Promise<void> {
  try {
    await mkdir(dataFolder, { recursive: true, mode: 0o700 });
    await access(dataFolder, constants.W_OK);
  } catch (error) {
    throw new FleetError('data-folder', `The data folder cannot be used: ${toErrorData(error).message}.`);
  }
}
