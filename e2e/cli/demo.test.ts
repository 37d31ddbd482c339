import { existsSync } from 'node:fs';
import { expect, test } from 'vitest';
import { useCli } from './cli.ts';

const cli = useCli();

test('the demo shows the main job, says what it is, ends by itself and leaves the data folder alone', async () => {
  const { status, stdout, stderr } = await cli.run('demo');
  expect({ status, stderr }).toEqual({ status: 0, stderr: '' });
  const [introduction, ...steps] = stdout.split('\n$ mimifleet ');
  expect(introduction).toMatch(/virtual.*scripted/);
  expect(steps).toEqual(
    [
      /^list[^]*online/,
      /^chat[^]*\[write_file\][^]*\[gpio_write\]/,
      /^files cat[^]*- the plants need water on Friday/,
      /^gpio[^]*4 +output +high/,
      /^heap[^]*PSRAM +\d/,
      /^logs[^]*\d\d:\d\d:\d\d +I /,
      /^update[^]* updated /,
      /^list[^]*online/,
    ].map((pattern) => expect.stringMatching(pattern)),
  );
  expect(existsSync(cli.data)).toBe(false);
});
