import { EventEmitter } from 'node:events';
import { expect, test } from 'vitest';
import { resetIntoApp, resetIntoLoader } from './resets.ts';

const NATIVE = { vendorId: 0x303a, productId: 0x1001, serialNumber: null };
const BRIDGE = { vendorId: 0x1a86, productId: 0x7523, serialNumber: null };

/** Each state as DTR and RTS. */
async function statesOf(usb, reset) {
  const states = [];
  const setSignals = async ({ dtr, rts }) => void states.push(`${Number(dtr)}${Number(rts)}`);
  await reset({ usb, hasSignals: true, events: new EventEmitter(), setSignals });
  return states.join(' ');
}

test.concurrent.each([
  ['a bridge enters the loader', BRIDGE, (port) => resetIntoLoader(port, 0), '01 10 00'],
  ['a slow bridge enters the loader', BRIDGE, (port) => resetIntoLoader(port, 1), '01 10 00'],
  ['native USB enters the loader', NATIVE, (port) => resetIntoLoader(port, 0), '00 10 11 01 00'],
  ['either starts the app with GPIO0 left high', NATIVE, resetIntoApp, '01 00'],
])('%s', async (_, usb, reset, states) => {
  expect(await statesOf(usb, reset)).toBe(states);
});
