import { expect, test } from 'vitest';
import { useCli } from './cli.ts';

const cli = useCli();

test('a stock board is adopted by address and by port as one, and no pin is read unasked', async () => {
  const [{ boards }] = await Promise.all([cli.sim(1, '--stock'), cli.serve()]);
  const [{ host, gatewayPort, serial }] = boards;
  const [{ id }] = await cli.json('adopt', `${host}:${gatewayPort}`);
  const wired = await cli.run('adopt', serial);
  expect(wired.stdout).toContain(id);
  expect(wired.stderr).toMatch(/open Wi-Fi network[^]*claude-opus-4-5/);
  expect((await cli.json('chat', id, 'Turn on pin 4')).reply).toMatch(/^Pin 4 set to HIGH/);
  expect((await cli.failing(2, 'gpio', id, '4')).error.message).toContain('releases');
  expect((await cli.json('console', id, 'session_clear mimifleet')).output).toBe('Session cleared.\n');
});
