import { Notification } from 'electron';
import { alertDetail, alertTitle } from '../api/alert-text.ts';
import type { FleetClient } from '../api/client.ts';
import type { Alert } from '../api/telemetry-records.ts';
import { pageLanguage, runInPage } from './frame.ts';

const NAMED_BOARDS = 4;
/** One that is not held is collected, and a click on it then does nothing. */
const latest = new Map<Alert['kind'], Notification>();

export function notifyOfAlerts(client: FleetClient, showWindow: () => void): void {
  client.on('alerts.raised', (alert) => {
    const notification = new Notification({ title: alertTitle(alert, pageLanguage()), body: bodyOf(alert) });
    latest.set(alert.kind, notification);
    notification.on('click', () => {
      showWindow();
      runInPage('page.alerts');
    });
    notification.show();
  });
}

function bodyOf({ boards }: Alert): string {
  const [only, second] = boards;
  if (only && !second) return alertDetail(only, pageLanguage(), Date.now());
  const names = boards
    .slice(0, NAMED_BOARDS)
    .map(({ name }) => name)
    .join(', ');
  // Linux desktops read a body as markup.
  return `${names}${boards.length > NAMED_BOARDS ? ', …' : ''}`.replaceAll('<', '‹').replaceAll('&', '＆');
}
