import { z } from 'zod';
import type {
  BoardMethod,
  BoardNotification,
  BoardNotifications,
  BoardResult,
} from '../../../../firmware/protocol/methods.ts';
import { cutText, label, listOf } from './bounded.ts';
import { SETUP_RESULTS } from './setup-schemas.ts';

// Nothing that a board says is used unchecked. Unknown fields are dropped, as a fleet runs mixed versions.

const none = z.unknown().transform(() => ({}));
const count = z.int().nonnegative();
const milliseconds = z.number().min(0).max(1e13);
const sha256 = z.string().regex(/^[0-9a-f]{64}$/);
const remark = cutText(4000);
/** Ten times what our firmware puts in one message. */
const MAX_ITEMS = 1000;

const hello = z.object({ id: z.string().regex(/^[0-9a-f]{12}$/), version: label, protocol: count });
const logLine = z.object({
  uptimeMs: milliseconds,
  level: z.enum(['E', 'W', 'I', 'D']).catch('D'),
  tag: cutText(64),
  text: remark,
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
  rollback: z.object({ sha256, cause: z.enum(['crash', 'power', 'unconfirmed']), detail: remark }).nullable(),
  resetReason: z
    .enum(['power', 'software', 'crash', 'watchdog', 'brownout', 'usb', 'unknown'])
    .catch('unknown'),
  crash: z
    .object({
      summary: remark,
      stack: cutText(16_000),
      lines: listOf(logLine, MAX_ITEMS).optional().catch(undefined),
    })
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
  settings: listOf(
    z.object({
      key: label,
      value: z.string().max(4000),
      secret: z.boolean(),
      isDefault: z.boolean(),
      choices: listOf(label, 32).optional(),
      revision: label.optional(),
    }),
    MAX_ITEMS,
  ),
});
const usage = z.object({ input: count, output: count });
const outcomes = [
  z.object({ type: z.literal('done'), reply: z.string(), usage }),
  z.object({ type: z.literal('failed'), message: remark, usage }),
  z.object({ type: z.literal('stopped'), usage }),
] as const;

/** No board's flash is larger. */
const MAX_FILE_BYTES = 16 * 1024 * 1024;
const fileEntry = z.object({ path: label, size: count.max(MAX_FILE_BYTES), sha256 });
const grown = listOf(fileEntry.omit({ sha256: true }));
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
      .regex(/^\d{1,3}(\.\d{1,3}){3}:\d{1,5}$/)
      .nullable(),
    certificateSha256: sha256.nullable(),
  }),
  heap,
  subscribe: none,
  'heap.live': none,
  'files.list': z.object({
    files: listOf(fileEntry),
    usage: storageUsage,
    cursor: label.optional(),
    unchanged: z.boolean().optional(),
  }),
  'files.changes': z.object({
    written: listOf(fileEntry),
    grown,
    removed: listOf(label),
    usage: storageUsage,
    cursor: label,
  }),
  'files.remove': none,
  'files.read': none,
  'files.write': none,
  'files.synced': none,
  'settings.get': settings,
  'settings.set': settings,
  'gpio.list': z.object({ pins: listOf(pin, MAX_ITEMS) }),
  'gpio.set': pin,
  'gpio.toggle': pin,
  'gpio.pulse': pin,
  'gpio.configure': pin,
  'chat.send': none,
  'chat.stop': none,
  'chat.outcome': z.union([...outcomes, z.object({ type: z.enum(['running', 'unknown']) })]),
  'inbox.list': z.object({
    items: listOf(
      z.object({
        id: label,
        kind: z.enum(['sender', 'confirmation', 'notice']),
        text: remark,
        at: milliseconds,
      }),
      MAX_ITEMS,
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
    logs: listOf(logLine.extend({ seq: count }), MAX_ITEMS),
    samples: listOf(
      heap.extend({
        seq: count,
        uptimeMs: milliseconds,
        mark: z.enum(['turn-start', 'turn-end']).optional().catch(undefined),
      }),
      MAX_ITEMS,
    ),
    more: z.boolean().optional(),
    rssi: z.int().min(-127).max(-1).optional().catch(undefined),
  }),
  status,
  'files.changed': z.object({
    paths: listOf(z.string()),
    appends: z.object({ since: label, cursor: label, grown, usage: storageUsage }).optional(),
  }),
  'gpio.changed': pin,
  'settings.changed': z.object({ keys: listOf(z.string()) }),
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
