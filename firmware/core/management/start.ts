import type { Board } from '../board/board.ts';
import { startDoctor } from '../doctor/start.ts';
import { addControlMethods } from './control-methods.ts';
import { addFileMethods } from './file-methods.ts';
import { Pairings } from './pairings.ts';
import { serveManagement } from './server.ts';
import { addSetupMethods } from './setup-methods.ts';
import { startStatus } from './status.ts';
import { Telemetry } from './telemetry.ts';
import { Updates } from './updates.ts';
import { Wifi } from './wifi.ts';

export function startManagement(board: Board, { safeMode }: { safeMode: boolean }): Pairings {
  logBoot(board, safeMode);
  const status = startStatus(board, safeMode);
  const pairings = new Pairings(board, status);
  addFileMethods(board);
  addControlMethods(board);
  new Telemetry(board);
  new Updates(board, status);
  addSetupMethods(board);
  startDoctor(board, new Wifi(board));
  serveManagement(board);
  return pairings;
}

function logBoot({ boot, files, log }: Board, safeMode: boolean): void {
  log.info(
    'mimi',
    `Mimi Fleet firmware ${boot.version} on board ${boot.id}, reset reason: ${boot.resetReason}`,
  );
  if (boot.crash) log.error('mimi', `The last boot crashed: ${boot.crash.summary}`);
  if (safeMode) log.error('mimi', 'Safe mode after three crashes in a row: only management runs');
  if (boot.onTrial) log.info('update', 'This image is on trial until the app confirms it');
  if (boot.rollback)
    log.warn('update', `The last update rolled back (${boot.rollback.cause}): ${boot.rollback.detail}`);
  const { totalBytes, usedBytes } = files.usage();
  if (boot.storage === 'ready') log.info('mimi', `SPIFFS: total=${totalBytes}, used=${usedBytes}`);
  else log.error('mimi', `SPIFFS is not mounted (${boot.storage}), and was left untouched`);
}
