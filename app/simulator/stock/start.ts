import { boardCommands } from './commands.ts';
import type { StockDevice } from './device.ts';
import { startGateway } from './gateway.ts';
import { settingCommands } from './setting-commands.ts';
import { createShell } from './shell.ts';
import { StockTerminal } from './terminal.ts';

const NO_TOKEN_MS = 5000;

/** Boots a stand-in for stock MimiClaw, written from a description of how that behaves. */
export function startStock(device: StockDevice, version: string): void {
  const { hardware, build, loop } = device;
  const { totalBytes, usedBytes } = hardware.files.usage();
  device.print('ESP-ROM:esp32s3-20210327\nrst:0xc (RTC_SW_CPU_RST),boot:0x8 (SPI_FAST_FLASH_BOOT)\n');
  device.log('I', 'app_init', 'Project name:     mimiclaw');
  device.log('I', 'app_init', `App version:      ${version}`);
  device.log('I', 'mimi', '  MimiClaw - ESP32-S3 AI Agent');
  device.log('I', 'mimi', `SPIFFS: total=${totalBytes}, used=${usedBytes}`);
  device.log('I', 'bus', `Message bus initialized (queue depth ${build.later ? 16 : 8})`);
  new StockTerminal(device, createShell(device, { ...settingCommands(device), ...boardCommands(device) }));

  const network = [device.setting('wifi_config/ssid'), device.setting('wifi_config/password')] as const;
  device.online = (hardware.options.joinWifi?.(...network) ?? 'connected') === 'connected';
  hardware.link.setBlocked('no-wifi', !device.online);
  hardware.tcp.resetForgotten();
  // Stock has nothing on this port.
  hardware.servers.management.serve((wire) => wire.destroy());
  loop.onStop(() => hardware.servers.management.pause());
  if (build.later)
    device.log('I', 'onboard', `Soft AP started: MimiClaw-${hardware.id.slice(-4).toUpperCase()} (open)`);
  if (!device.online) return;

  device.log('I', 'wifi', `Connected! IP: ${hardware.address}`);
  startGateway(device);
  device.log('I', 'mimi', 'All services started!');
  device.log('I', 'mimi', "MimiClaw ready. Type 'help' for CLI commands.");
  const complain = (): void => {
    if (!device.setting('tg_config/bot_token'))
      device.log('W', 'telegram', 'No bot token configured, waiting...');
    loop.after(NO_TOKEN_MS, complain);
  };
  complain();
}
