/** Sound things for a board to say or hold. */

export const STATUS = {
  id: '020000000001',
  version: '1.0.0',
  protocol: 1,
  bootId: 'boot',
  uptimeMs: 1000,
  virtual: true,
  imageSha256: 'ab'.repeat(32),
  onTrial: false,
  rollback: null,
  resetReason: 'power',
  crash: null,
  safeMode: false,
  storage: 'ready',
  inboxSize: 0,
};

export const HEAP = {
  internalFree: 90_000,
  internalLowest: 80_000,
  internalLargest: 70_000,
  psramFree: 7_000_000,
  psramLowest: 6_000_000,
  psramLargest: 5_000_000,
};

const job = {
  name: 'Tea',
  enabled: true,
  message: 'Say tea',
  channel: 'app',
  chat_id: 'main',
  last_run: 0,
  next_run: 0,
};
export const CRON = {
  jobs: [
    { ...job, id: 'a', kind: 'every', interval_s: 86_400, local_time: '08:00', note: 'kept' },
    { ...job, id: 'b', kind: 'at', at_epoch: 4_000_000_000, delete_after_run: true },
  ],
};

export const SESSION = [
  { role: 'user', content: 'Hello 你好', ts: 1_800_000_000, turn: 't1' },
  { role: 'assistant', content: 'Hi', ts: 1_800_000_001, turn: 't1' },
]
  .map((line) => `${JSON.stringify(line)}\n`)
  .join('');
