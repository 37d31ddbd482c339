import { buildPartitionTable, STOCK_PARTITIONS } from '../../app/formats/partition-table.ts';
import { buildVirtualBootloader } from '../../app/simulator/virtual-image.ts';
import { type BoardOptions, startBoard } from './board.ts';
import { base64, startApp, type TestApp } from './engine.ts';
import { smallApp } from './flashing.ts';

export const WIFI = { 'wifi.ssid': '三年二班', 'wifi.password': `it's "secret" \\ 123` };

export const joinWifi = (ssid: string, password: string) =>
  ssid !== WIFI['wifi.ssid']
    ? 'not-found'
    : password === WIFI['wifi.password']
      ? 'connected'
      : 'wrong-password';

export function addBuild(app: TestApp) {
  const part = (offset: number, bytes: Uint8Array) => ({ offset, data: base64(bytes) });
  return app.call('updates.addBuild', {
    build: {
      bootloader: part(0, buildVirtualBootloader()),
      partitionTable: part(0x8000, buildPartitionTable(STOCK_PARTITIONS)),
      app: part(0x20000, smallApp('1.0.0')),
    },
  });
}

export async function runRoster(
  app: TestApp,
  csv: string,
  boards: { serial: string }[],
  overwrite: string[] = [],
) {
  const ports = boards.map(({ serial }) => serial);
  return (await app.call('roster.run', { data: base64(csv), ports, overwrite })).rows;
}

/** A board with no network yet, adopted over USB. */
export async function plugIn(options: BoardOptions = {}) {
  const [app, board] = await Promise.all([startApp(), startBoard({ light: true, joinWifi, ...options })]);
  await app.call('usb.adopt', { port: board.serial });
  return { app, board, boardId: board.id };
}
