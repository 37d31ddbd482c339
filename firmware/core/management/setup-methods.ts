import { BoardError } from '../../protocol/errors.ts';
import { reservedUse } from '../../protocol/pins.ts';
import type { WifiNetwork } from '../../protocol/setup.ts';
import type { Board } from '../board/board.ts';
import { integer } from '../board/checks.ts';
import type { Stop } from '../board/events.ts';
import { scanWifi } from '../board/wifi-scan.ts';
import type { AccessPoint } from '../host.ts';

const FLASHES = 20;
const FLASH_MS = 250;
/** Of ESP-IDF's `wifi_auth_mode_t`. */
const OPEN_MODES = [0, 9];
const ENTERPRISE_MODES = [5, 10, 14, 15, 16];

/** Finding a network, finding the board on the desk, and handing it on. */
export function addSetupMethods(board: Board): void {
  const { calls, events, host, log, timers } = board;

  calls.add('wifi.scan', {}, async () => ({ networks: toNetworks(await scanWifi(board)) }));

  let blinking: { pin: number; stopTimer: Stop } | null = null;
  const flash = (pin: number, left: number): void => {
    blinking?.stopTimer();
    host.gpio.light(pin, left % 2 === 1);
    blinking = left > 0 ? { pin, stopTimer: timers.after(FLASH_MS, () => flash(pin, left - 1)) } : null;
  };
  // Whoever sets the pin meanwhile has the last word.
  events.on('pin-changed', ({ state }) => {
    if (state.pin !== blinking?.pin) return;
    blinking.stopTimer();
    blinking = null;
  });
  calls.add('blink', { pin: integer(0, 48) }, ({ pin }) => {
    if (blinking) flash(blinking.pin, 0);
    if (reservedUse(pin) || host.gpio.read(pin).mode === 'output') {
      throw new BoardError('invalid', `Pin ${pin} is in use for something else, so it was left alone.`);
    }
    flash(pin, FLASHES * 2 - 1);
    return {};
  });

  calls.add('wipe', {}, (_, { by }) => {
    log.warn('mimi', `Erasing all settings and files, as ${by} asked`);
    host.system.wipe();
    return {};
  });
}

function toNetworks(accessPoints: AccessPoint[]): WifiNetwork[] {
  return accessPoints
    .sort((a, b) => b.rssi - a.rssi)
    .filter(({ ssid }, index, all) => ssid && all.findIndex((other) => other.ssid === ssid) === index)
    .map(({ ssid, rssi, auth }) => ({
      ssid,
      rssi,
      security: OPEN_MODES.includes(auth)
        ? 'open'
        : ENTERPRISE_MODES.includes(auth)
          ? 'enterprise'
          : 'password',
    }));
}
