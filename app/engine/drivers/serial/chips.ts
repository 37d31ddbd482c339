import type { UsbIds } from './port.ts';

const ESPRESSIF = 0x303a;
const SERIAL_JTAG = 0x1001;

const CHIPS: [vendorId: number, productIds: number[], name: string][] = [
  [ESPRESSIF, [SERIAL_JTAG], 'ESP32 USB Serial/JTAG'],
  [ESPRESSIF, [0x0009], 'ESP32-S3 USB loader'],
  [0x1a86, [0x7523], 'CH340'],
  [0x1a86, [0x55d3], 'CH343'],
  [0x1a86, [0x55d4], 'CH9102'],
  [0x10c4, [0xea60, 0xea64], 'CP210x'],
  [0x0403, [0x6001, 0x6010, 0x6014, 0x6015], 'FTDI'],
];

/** Null for a device that ESP32 boards are not known to carry. */
export function chipName(usb: UsbIds | null): string | null {
  const known = CHIPS.find(
    ([vendor, products]) => vendor === usb?.vendorId && products.includes(usb.productId),
  );
  return known?.[2] ?? null;
}

/** The chip's own socket, as opposed to a bridge on its UART. */
export function isNativeUsb(usb: UsbIds | null): boolean {
  return usb?.vendorId === ESPRESSIF && usb.productId === SERIAL_JTAG;
}

export function isBridge(usb: UsbIds | null): boolean {
  return usb !== null && usb.vendorId !== ESPRESSIF && chipName(usb) !== null;
}

/** The board's id, where the port tells it without being opened. */
export function boardIdOf(usb: UsbIds | null): string | null {
  const mac = isNativeUsb(usb) ? (usb?.serialNumber ?? '') : '';
  return /^([0-9a-f]{2}:){5}[0-9a-f]{2}$/i.test(mac) ? mac.replaceAll(':', '').toLowerCase() : null;
}
