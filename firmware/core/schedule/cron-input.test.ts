import { expect, test } from 'vitest';
import { readJob } from './cron-input.ts';

test.for([[['08:00']], [{ toString: 0 }]])('a local_time that is not text is refused (%#)', ([time]) => {
  const input = { name: 'a', message: 'b', schedule_type: 'at', local_time: time };
  expect(() => readJob(input, null, 0, () => 0)).toThrow('local_time must be a real time');
});
