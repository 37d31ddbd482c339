import { expect, test } from 'vitest';
import { type Binding, openDevicePort } from './device-port.ts';

const PORT = { path: '/dev/ttyACM0', usb: null };

test.each([
  ['linux', ['1,0', '0,0']],
  ['win32', []],
] as const)('on %s, opening and closing never assert RTS alone', async (platform, expected) => {
  const states: string[] = [];
  const device = {
    read: () => new Promise(() => undefined),
    set: async ({ dtr = true, rts = true }) => void states.push(`${+dtr},${+rts}`),
    close: async () => undefined,
  };
  const binding = { open: async ({ hupcl }: { hupcl: boolean }) => (expect(hupcl).toBe(false), device) };
  await (await openDevicePort(binding as unknown as Binding, PORT, platform)).close();
  expect(states).toEqual(expected);
});

test.each([
  ['linux', 'Error: Permission denied, cannot open /dev/ttyACM0', 'permission', 'dialout'],
  ['linux', 'Error: Permission denied, cannot open /dev/ttyACM0', 'permission', 'quit the app'],
  ['linux', 'Error Resource temporarily unavailable Cannot lock port', 'busy', 'serial monitor'],
  ['darwin', 'Error: Resource busy, cannot open /dev/tty.usbmodem1', 'busy', 'serial monitor'],
  ['win32', 'Opening COM3: Access denied', 'busy', 'serial monitor'],
  ['win32', 'Opening COM3: File not found', 'not-found', 'data cable'],
] as const)('on %s, "%s" gets its own remedy', async (platform, words, code, remedy) => {
  const binding = { open: () => Promise.reject(new Error(words)) } as unknown as Binding;
  await expect(openDevicePort(binding, PORT, platform)).rejects.toMatchObject({
    code,
    message: expect.stringContaining(remedy),
  });
});
