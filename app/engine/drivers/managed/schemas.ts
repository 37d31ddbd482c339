import { z } from 'zod';
import type {
  BoardMethod,
  BoardNotification,
  BoardNotifications,
  BoardResult,
} from '../../../../firmware/protocol/methods.ts';
import { SETUP_RESULTS } from './setup-schemas.ts';

// Nothing that a board says is used unchecked. Unknown fields are dropped, as a fleet runs mixed versions.

const none = z.unknown().transform(() => ({}));
const count = z.int().nonnegative();
const milliseconds = z.number().min(0).max(1e13);
const sha256 = z.string().regex(/^[0-9a-f]{64}$/);
const label = z.string().max(128);

const hello = z.object({ id: z.string().regex(/^[0-9a-f]{12}$/), version: label, protocol: count });
const logLine = z.object({
  uptimeMs: milliseconds,
  level: z.enum(['E', 'W', 'I', 'D']).catch('D'),
  tag: z.string(),
  text: z.string(),
});

const status = hello.extend({
  bootId: label,
  uptimeMs: milliseconds,
  virtual: z.boolean(),
  imageSha256: sha256,
  bundleHash: z
    .string()
    .regex(/^[0-9a-f]{32}$/)
    .optional()
    .catch(undefined),
  onTrial: z.boolean(),
  rollback: z
    .object({ sha256, cause: z.enum(['crash', 'power', 'unconfirmed']), detail: z.string() })
    .nullable(),
  resetReason: z
    .enum(['power', 'software', 'crash', 'watchdog', 'brownout', 'usb', 'unknown'])
    .catch('unknown'),
  crash: z
    .object({ summary: z.string(), stack: z.string(), lines: z.array(logLine).optional().catch(undefined) })
    .nullable(),
  safeMode: z.boolean(),
  storage: z.enum(['ready', 'unmountable', 'short-names']).catch('unmountable'),
  inboxSize: count,
});
const heap = z.object({
  internalFree: count,
  internalLowest: count,
  internalLargest: count,
  psramFree: count,
  psramLowest: count,
  psramLargest: count,
});
const pin = z.object({
  pin: count,
  mode: z.enum(['unset', 'input', 'output']),
  level: z.literal([0, 1, null]),
  blocked: z.enum(['usb', 'flash', 'psram', 'not-allowed']).nullable(),
  label: label.optional(),
  pull: z.enum(['up', 'down']).optional(),
  atBoot: z.literal([0, 1]).optional(),
  changed: z.object({ by: z.string().max(256), agoMs: milliseconds }).optional(),
  pulsing: z.boolean().optional(),
});
const settings = z.object({
  settings: z.array(
    z.object({
      key: label,
      value: z.string(),
      secret: z.boolean(),
      isDefault: z.boolean(),
      choices: z.array(z.string()).optional(),
      revision: label.optional(),
    }),
  ),
});
const usage = z.object({ input: count, output: count });
const outcomes = [
  z.object({ type: z.literal('done'), reply: z.string(), usage }),
  z.object({ type: z.literal('failed'), message: z.string(), usage }),
  z.object({ type: z.literal('stopped'), usage }),
] as const;

/** No board's flash is larger. */
const MAX_FILE_BYTES = 16 * 1024 * 1024;
const fileEntry = z.object({ path: label, size: count.max(MAX_FILE_BYTES), sha256 });
const grown = z.array(fileEntry.omit({ sha256: true }));
const storageUsage = z.object({ totalBytes: count, usedBytes: count });

export const RESULTS: { [M in BoardMethod]: z.ZodType<BoardResult<M>> } = {
  ...SETUP_RESULTS,
  hello,
  pair: z.object({ credential: z.string().max(1024) }),
  auth: status,
  status,
  endpoint: z.object({
    address: z
      .string()
      .regex(/^\d+(\.\d+){3}:\d{1,5}$/)
      .nullable(),
    certificateSha256: sha256.nullable(),
  }),
  heap,
  subscribe: none,
  'heap.live': none,
  'files.list': z.object({
    files: z.array(fileEntry),
    usage: storageUsage,
    cursor: label.optional(),
    unchanged: z.boolean().optional(),
  }),
  'files.changes': z.object({
    written: z.array(fileEntry),
    grown,
    removed: z.array(label),
    usage: storageUsage,
    cursor: label,
  }),
  'files.remove': none,
  'files.read': none,
  'files.write': none,
  'files.synced': none,
  'settings.get': settings,
  'settings.set': settings,
  'gpio.list': z.object({ pins: z.array(pin) }),
  'gpio.set': pin,
  'gpio.toggle': pin,
  'gpio.pulse': pin,
  'gpio.configure': pin,
  'chat.send': none,
  'chat.stop': none,
  'chat.outcome': z.union([...outcomes, z.object({ type: z.enum(['running', 'unknown']) })]),
  'inbox.list': z.object({
    items: z.array(
      z.object({
        id: label,
        kind: z.enum(['sender', 'confirmation', 'notice']),
        text: z.string(),
        at: milliseconds,
      }),
    ),
  }),
  'inbox.answer': none,
  'update.begin': none,
  'update.hashes': none,
  'update.write': none,
  'update.finish': none,
  'update.confirm': status,
  'update.reject': none,
};

export const NOTIFICATIONS: { [N in BoardNotification]: z.ZodType<BoardNotifications[N]> } = {
  telemetry: z.object({
    uptimeMs: milliseconds,
    logs: z.array(logLine.extend({ seq: count })),
    samples: z.array(
      heap.extend({
        seq: count,
        uptimeMs: milliseconds,
        mark: z.enum(['turn-start', 'turn-end']).optional().catch(undefined),
      }),
    ),
    more: z.boolean().optional(),
    rssi: z.int().min(-127).max(-1).optional().catch(undefined),
  }),
  status,
  'files.changed': z.object({
    paths: z.array(z.string()),
    appends: z.object({ since: label, cursor: label, grown, usage: storageUsage }).optional(),
  }),
  'gpio.changed': pin,
  'settings.changed': z.object({ keys: z.array(z.string()) }),
  'chat.event': z.object({
    turnId: label,
    event: z.discriminatedUnion('type', [
      z.object({ type: z.literal('text'), text: z.string() }),
      z.object({ type: z.literal('retry'), reason: z.string() }),
      z.object({
        type: z.literal('tool'),
        name: z.string(),
        input: z.unknown(),
        result: z.string(),
        isError: z.boolean(),
      }),
      ...outcomes,
    ]),
  }),
};
