import { BoardError } from '../../protocol/errors.ts';
import type { AccessPoint } from '../host.ts';
import type { Board } from './board.ts';

const SCAN_MS = 15_000;

export function scanWifi({ events, host, timers }: Board): Promise<AccessPoint[]> {
  return new Promise((resolve, reject) => {
    host.network.scan();
    const stopListening = events.on('network-scan', ({ accessPoints }) => {
      stopListening();
      stopTimer();
      resolve(accessPoints);
    });
    const stopTimer = timers.after(SCAN_MS, () => {
      stopListening();
      reject(new BoardError('unavailable', 'Scan failed: ESP_ERR_TIMEOUT'));
    });
  });
}
