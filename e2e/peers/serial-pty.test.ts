import { once } from 'node:events';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { COMPUTER_PORTS } from '../../app/engine/drivers/serial/port-system.ts';
import { startBoard } from '../support/board.ts';
import { base64, startApp } from '../support/engine.ts';
import { tempFolder } from '../support/temp-folder.ts';
import { startStockBoard } from '../support/usb.ts';
import { openPty } from './pty.ts';

/** A pty, opened through serialport, whose far end is a virtual board's port. */
async function bridge({ serial }: { serial: string }) {
  const pty = await openPty({ serial }, tempFolder());
  onTestFinished(pty.pull);
  return pty;
}

test('a stock board is driven through serialport, which holds the port, until the cable is pulled', async () => {
  const [board, app] = await Promise.all([startStockBoard(), startApp()]);
  const { path, pull } = await bridge(board);
  const { id: boardId } = await app.call('usb.adopt', { port: path });
  await app.call('files.write', { boardId, path: 'memory/MEMORY.md', data: base64('记住\n'.repeat(99)) });
  expect(board.files.text('memory/MEMORY.md')).toBe('记住\n'.repeat(99));
  await expect(COMPUTER_PORTS.open({ path, usb: null })).rejects.toMatchObject({ code: 'busy' });

  const next = await app.restart();
  await next.untilStatus(boardId, 'online');
  pull();
  await next.untilStatus(boardId, 'offline');
});

test('a managed board pairs and moves a large file through serialport', async () => {
  const [board, app] = await Promise.all([startBoard({ pairable: false }), startApp()]);
  await app.call('usb.adopt', { port: (await bridge(board)).path });
  const data = Buffer.alloc(
    300_000,
    Uint8Array.from({ length: 256 }, (_, byte) => byte),
  );
  await app.call('files.write', { boardId: board.id, path: 'all-bytes', data: base64(data) });
  expect(board.files.get('all-bytes')?.equals(data)).toBe(true);
});

test('a port whose far end vanishes in mid-stream closes, with nothing written to it', async () => {
  const board = await startStockBoard();
  const { path, pull } = await bridge(board);
  const port = await COMPUTER_PORTS.open({ path, usb: null });
  port.events.once('data', pull);
  await Promise.all([once(port.events, 'close'), port.write('help\r')]);
  await expect(port.write('x')).rejects.toMatchObject({ code: 'offline' });
});

test('a missing port, a file that is no port and a missing udevadm are each named', async () => {
  const app = await startApp();
  const folder = tempFolder();
  await expect(app.call('usb.adopt', { port: join(folder, 'none') })).rejects.toThrow('data cable');
  await expect(app.call('usb.adopt', { port: folder })).rejects.toThrow('as a serial port');
  vi.stubEnv('PATH', folder);
  onTestFinished(() => void vi.unstubAllEnvs());
  await expect.poll(async () => (await app.call('usb.ports', {})).problem).toContain('udevadm is missing');
});
