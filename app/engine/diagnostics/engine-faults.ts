import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { constants } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { Facts } from '../../api/diagnostics.ts';
import { ROOT } from '../own-files.ts';
import { LOG_FILE } from '../process/data-folder.ts';
import { errorClass } from './allowed.ts';

const MAX_FAULTS = 50;
const MAX_FRAMES = 10;
const FAULT_START = /^(?=\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}Z )/m;
const FRAME = /^ +at /;
const PLACE = /^([\w@./\\-]{1,200})(:\d{1,6}:\d{1,6})/;
const CODE = /^ +code: '(\w{1,40})'/gm;

/** When and where the engine failed, the latest first. A message can quote anything, so none is given. */
export async function readEngineFaults(dataFolder: string): Promise<Facts[]> {
  const log = await readFile(join(dataFolder, LOG_FILE), 'utf8').catch(() => '');
  return log
    .split(FAULT_START)
    .filter((fault) => FAULT_START.test(fault))
    .slice(-MAX_FAULTS)
    .reverse()
    .map((fault) => ({
      at: fault.slice(0, fault.indexOf(' ')),
      error: errorClass(fault),
      codes: Array.from(fault.matchAll(CODE), ([, code = '']) => code).filter(isSystemCode),
      frames: fault.split('\n').flatMap(ownPlace).slice(0, MAX_FRAMES),
    }));
}

function isSystemCode(code: string): boolean {
  return Object.hasOwn(constants.errno, code) || /^(SQLITE|ERR)(_[A-Z]+)+$/.test(code);
}

/** The place that a stack's line names, if that is a file of this app. Where the app lies may tell the user's name. */
function ownPlace(line: string): string[] {
  if (!FRAME.test(line)) return [];
  const rest = line.split(ROOT.href)[1] ?? line.split(fileURLToPath(ROOT))[1] ?? '';
  const [, file, position = ''] = PLACE.exec(rest) ?? [];
  return file && !file.includes('..') && existsSync(new URL(file, ROOT)) ? [file + position] : [];
}
