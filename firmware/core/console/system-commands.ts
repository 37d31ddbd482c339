import { PROTOCOL_VERSION } from '../../protocol/constants.ts';
import { scanWifi } from '../board/wifi-scan.ts';
import type { Commands } from './command.ts';

export const SYSTEM_COMMANDS: Commands = {
  version: {
    help: "Show the firmware's version and the board's id.",
    run: ({ board: { boot, host } }) =>
      [
        `Mimi Fleet firmware ${boot.version}${boot.onTrial ? ' (booted on trial)' : ''}`,
        `Board: ${boot.id}${boot.virtual ? ' (virtual)' : ''}`,
        `Protocol: ${PROTOCOL_VERSION}`,
        `Uptime: ${Math.floor(host.system.uptimeMs() / 1000)} s`,
      ].join('\n'),
  },
  wifi_status: {
    help: 'Show whether Wi-Fi is connected.',
    run({ board }) {
      const { connected, address } = board.host.network.status();
      return `WiFi connected: ${connected ? 'yes' : 'no'}\nIP: ${connected ? address : '0.0.0.0'}`;
    },
  },
  wifi_scan: {
    help: 'Log the Wi-Fi networks in range.',
    async run({ board }) {
      const found = await scanWifi(board);
      board.log.info('wifi', found.length ? `Found ${found.length} APs:` : 'No APs found');
      for (const [index, { ssid, rssi, channel, auth }] of found.entries()) {
        board.log.info('wifi', `  [${index + 1}] SSID=${ssid} RSSI=${rssi} CH=${channel} Auth=${auth}`);
      }
      return '';
    },
  },
  heap_info: {
    help: 'Show the free memory.',
    run({ board }) {
      const { internalFree, psramFree } = board.host.system.heap();
      return [
        `Internal free: ${internalFree} bytes`,
        `PSRAM free:    ${psramFree} bytes`,
        `Total free:    ${internalFree + psramFree} bytes`,
      ].join('\n');
    },
  },
  pairing_list: {
    help: 'List the computers that may manage this board.',
    run: ({ pairings }) =>
      pairings
        .names()
        .map((name, index) => `${index + 1}. ${name}`)
        .join('\n') || 'No pairings.',
  },
  pairing_revoke: {
    args: '<number>',
    help: 'Revoke a pairing, by its number in pairing_list.',
    run({ pairings }, number) {
      pairings.revoke(Number(number) - 1);
      return 'Pairing revoked.';
    },
  },
  restart: {
    help: 'Restart, once no turn is running. Outputs keep their levels.',
    run({ board }) {
      board.reboot.whenIdle();
      return 'Restarting...';
    },
  },
};
