import { setTimeout as sleep } from 'node:timers/promises';
import { isNativeUsb } from '../serial/chips.ts';
import type { Port } from '../serial/port.ts';

/** Both lines, and how long they stay so. RTS alone resets the chip, and DTR alone pulls GPIO0 low. */
type Step = [dtr: 0 | 1, rts: 0 | 1, holdMs: number];

/** Through a bridge, GPIO0 must be low as the chip leaves reset. A large capacitor on EN makes that late. */
const bridgeIntoLoader = (holdMs: number): Step[] => [
  [0, 1, 100],
  [1, 0, holdMs],
  [0, 0, 0],
];

/** The chip's own USB latches the request, and forgets it at (0,0): so the way to reset leads through (1,1). */
const NATIVE_INTO_LOADER: Step[] = [
  [0, 0, 100],
  [1, 0, 100],
  [1, 1, 0],
  [0, 1, 100],
  [0, 0, 0],
];

const INTO_APP: Step[] = [
  [0, 1, 100],
  [0, 0, 0],
];

export function resetIntoLoader(port: Port, attempt: number): Promise<void> {
  return run(
    port,
    isNativeUsb(port.usb) ? NATIVE_INTO_LOADER : bridgeIntoLoader(attempt % 2 === 0 ? 50 : 550),
  );
}

export function resetIntoApp(port: Port): Promise<void> {
  return run(port, INTO_APP);
}

async function run(port: Port, steps: Step[]): Promise<void> {
  for (const [dtr, rts, holdMs] of steps) {
    await port.setSignals({ dtr: dtr === 1, rts: rts === 1 });
    if (holdMs > 0) await sleep(holdMs);
  }
}
