/** The ESP32-S3 has no GPIO 22 to 25. */
export const PINS: readonly number[] = Array.from({ length: 49 }, (_, pin) => pin).filter(
  (pin) => pin < 22 || pin > 25,
);

export const RESERVED_FOR = { usb: 'USB', flash: 'the flash chip', psram: 'PSRAM' } as const;

/** What the pin is wired to on a module with octal PSRAM, if touching it would hang or strand the board. */
export function reservedUse(pin: number): keyof typeof RESERVED_FOR | null {
  if (pin === 19 || pin === 20) return 'usb';
  if (pin >= 27 && pin <= 32) return 'flash';
  return pin === 26 || (pin >= 33 && pin <= 37) ? 'psram' : null;
}
