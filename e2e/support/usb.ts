import { expect } from 'vitest';
import { openFailure } from '../../app/engine/drivers/serial/port-errors.ts';
import type { Port, PortSystem, UsbIds } from '../../app/engine/drivers/serial/port.ts';
import { openSocketPort } from '../../app/engine/drivers/serial/socket-port.ts';
import { type BoardOptions, startBoard } from './board.ts';
import { startApp } from './engine.ts';
import { readText } from './memory.ts';

/** A stock stand-in whose console has reached its prompt. */
export async function startStockBoard(options: BoardOptions = {}) {
  const board = await startBoard({ stock: 'latest', ...options });
  await board.advance(500);
  return board;
}

/** An engine with a stock stand-in adopted on its port. */
export async function startWiredStock(options: BoardOptions = {}) {
  const [board, app] = await Promise.all([startStockBoard(options), startApp()]);
  const { id: boardId } = await app.call('usb.adopt', { port: board.serial });
  const text = (path: string) => readText(app, boardId, path);
  return { app, board, boardId, text };
}

export const untilCapable = (app: Awaited<ReturnType<typeof startApp>>, id: string, ...wanted: string[]) =>
  expect.poll(async () => (await app.board(id))?.capabilities).toEqual(expect.arrayContaining(wanted));

const nativeUsb = ({ id }: { id: string }): UsbIds => ({
  vendorId: 0x303a,
  productId: 0x1001,
  serialNumber: id.toUpperCase().replace(/..(?!$)/g, '$&:'),
});

/** A computer's USB sockets, into which virtual boards are plugged under device names. */
export function createHub() {
  const plugged = new Map<string, { usb: UsbIds; serial: string; open: Port[] }>();
  const opened: string[] = [];
  const system: PortSystem = {
    list: async () => [...plugged].map(([path, { usb }]) => ({ path, usb })),
    async open({ path }) {
      const device = plugged.get(path);
      if (!device) throw openFailure(path, 'No such file or directory');
      opened.push(path);
      const port = Object.assign(await openSocketPort(device.serial), { path, usb: device.usb });
      device.open.push(port);
      return port;
    },
  };
  return {
    system,
    opened,
    plug: (path: string, board: { id: string; serial: string }, usb = nativeUsb(board)) =>
      void plugged.set(path, { usb, serial: board.serial, open: [] }),
    async unplug(path: string) {
      const ports = plugged.get(path)?.open ?? [];
      plugged.delete(path);
      await Promise.all(ports.map((port) => port.close()));
    },
  };
}
