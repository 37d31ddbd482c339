import { FleetError } from './errors.ts';
import { MAX_FLASH_FILES } from './limits.ts';

export const FLASHER_ARGS = 'flasher_args.json';
export const SOURCE_MAP = 'bundle.js.map';

interface BuildPart {
  offset: number;
  /** In base64. */
  data: string;
}

/** What an ESP-IDF build folder holds for a board. An update over the air needs only the app. */
export interface Build {
  bootloader: BuildPart;
  partitionTable: BuildPart;
  app: BuildPart;
}

export interface BuildFolder extends Build {
  /** Of its script, in base64, if the folder has one. */
  sourceMap?: string;
}

/** `read` gives a file of the folder in base64, by its path within it. */
export async function readBuildFolder(read: (path: string) => Promise<string>): Promise<BuildFolder> {
  const args = parseArgs(await read(FLASHER_ARGS));
  const readPart = async (name: string): Promise<BuildPart> => {
    const { offset, file } = args?.[name] ?? {};
    if (typeof file !== 'string' || typeof offset !== 'string' || !/^0x[0-9a-f]{1,8}$/i.test(offset)) {
      throw new FleetError('bad-image', `${FLASHER_ARGS} gives no file and offset for "${name}".`);
    }
    return { offset: Number(offset), data: await read(within(file)) };
  };
  return {
    app: await readPart('app'),
    bootloader: await readPart('bootloader'),
    partitionTable: await readPart('partition-table'),
    sourceMap: await read(SOURCE_MAP).catch(() => undefined),
  };
}

/** The files to flash of a folder that has these at its top: those that its build names, or else its images. */
export async function filesToFlash(
  names: string[],
  read: (path: string) => Promise<string>,
): Promise<string[]> {
  const paths = names.includes(FLASHER_ARGS)
    ? Object.values(parseArgs(await read(FLASHER_ARGS))?.['flash_files'] ?? {}).map((file) =>
        within(typeof file === 'string' ? file : ''),
      )
    : names.filter((name) => /^[^.].*\.bin(\.gz)?$/i.test(name));
  if (paths.length > 0 && paths.length <= MAX_FLASH_FILES) return paths;
  throw new FleetError(
    'bad-image',
    `The folder has ${paths.length} images. Choose a build folder, or one release's files.`,
  );
}

function within(file: string): string {
  const steps = file.split(/[\\/]/).filter((step) => step !== '.');
  if (steps.some((step) => step === '' || step === '..' || step.includes(':'))) {
    throw new FleetError('bad-image', `${FLASHER_ARGS} names a file outside its folder: ${file}`);
  }
  return steps.join('/');
}

type FlasherArgs = Record<string, { offset?: unknown; file?: unknown } | null> | null;

function parseArgs(base64: string): FlasherArgs {
  const bytes = Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));
  try {
    return JSON.parse(new TextDecoder().decode(bytes)) as FlasherArgs;
  } catch (error) {
    throw new FleetError('bad-image', `${FLASHER_ARGS} is not JSON: ${(error as Error).message}`);
  }
}
