import { expect, test } from 'vitest';
import { identifyFirmware } from '../../app/engine/drivers/serial/identify.ts';
import { Ports } from '../../app/engine/drivers/serial/ports.ts';
import { createHub, startStockBoard } from '../support/usb.ts';

test('a job has the port to itself, follows it to a new name, and gives it back', async () => {
  const hub = createHub();
  const board = await startStockBoard();
  const ports = new Ports(hub.system);
  const attach = async (path: string) => ports.attach(await ports.find(path));
  hub.plug('/virtual/ttyACM0', board);
  const linked = await attach('/virtual/ttyACM0');

  await ports.lend('/virtual/ttyACM0', 'being flashed', async (loan) => {
    expect(linked.console.port.closed).toBe(true);
    await expect(ports.lend('/virtual/ttyACM0', 'being read', async () => 0)).rejects.toThrow(
      'busy being flashed',
    );
    await hub.unplug('/virtual/ttyACM0');
    await expect(loan.port.write('x')).rejects.toThrow('cable');
    hub.plug('/virtual/ttyACM1', board);
    expect((await loan.reopen()).path).toBe('/virtual/ttyACM1');
    await expect(attach('/virtual/ttyACM1')).rejects.toMatchObject({ code: 'busy' });
  });

  const relinked = await attach('/virtual/ttyACM1');
  expect((await identifyFirmware(relinked.console)).kind).toBe('stock');
  relinked.leave();
  expect(relinked.console.port.closed).toBe(true);
});

test('a bridge with no console behind it is named as the wrong socket', async () => {
  const hub = createHub();
  const board = await startStockBoard();
  board.cutPower();
  hub.plug('/virtual/ttyUSB0', board, { vendorId: 0x1a86, productId: 0x55d3, serialNumber: '5A7B' });
  const ports = new Ports(hub.system);
  const { console } = await ports.attach(await ports.find('/virtual/ttyUSB0'));
  await expect(identifyFirmware(console, 1)).rejects.toThrow(/CH343 bridge.*other socket/);
});
