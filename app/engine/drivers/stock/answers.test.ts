import { expect, test, vi } from 'vitest';
import { StockGatewayLink } from './gateway-link.ts';
import { readSettings } from './settings.ts';
import { StockShell } from './shell.ts';
import { readHeap } from './telemetry.ts';

const saying = (raw: string) => new StockShell({ run: async () => [{ raw }] } as never, new Set());

// A pattern that backtracks would take hours over either of the next two.
test('a long answer that nearly is the heap is refused', async () => {
  await expect(readHeap(saying('Internal free: 1111111111 '.repeat(30_000)))).rejects.toThrow(
    'The board refused',
  );
  await expect(readHeap(saying(`Internal free: ${'9'.repeat(400)}\nPSRAM free: 1`))).rejects.toThrow(
    'The board refused',
  );
});

test('a long run of spaces in the table of settings hides no other row', async () => {
  const rows = `  Model${' '.repeat(7000)}x\n  WiFi SSID     : Workshop  [NVS]\n`;
  const table = `=== Current Configuration ===\n${rows}${'='.repeat(29)}\n`;
  const settings = await readSettings(saying(`${table}  A${' '.repeat(900_000)}\n${table}`));
  expect(settings).toMatchObject([{ key: 'wifi.ssid', value: 'Workshop' }]);
});

test('an address that is none leaves no timer to fail later', async ({ onTestFinished }) => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  await expect(StockGatewayLink.open('', '127.0.0.1.1:1', new AbortController().signal)).rejects.toThrow(
    'Invalid URL',
  );
  expect(vi.getTimerCount()).toBe(0);
});
