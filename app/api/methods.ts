import { z } from 'zod';
import { APP_DATA_PARAMS, type AppDataResults } from './app-data.ts';
import type { InboxItem } from './chat-records.ts';
import { CHAT_PARAMS, type ChatResults } from './chat.ts';
import type { ErrorData } from './errors.ts';
import { FLASH_PARAMS, type FlashResults } from './flashing.ts';
import { board, boardIds, data, none } from './fields.ts';
import { GPIO_PARAMS, type GpioResults } from './gpio.ts';
import { MEMORY_PARAMS, type MemoryResults } from './memory.ts';
import type * as Records from './records.ts';
import { ROLLOUT_PARAMS, type RolloutResults } from './rollout-methods.ts';
import { TELEMETRY_PARAMS, type TelemetryResults } from './telemetry.ts';
import { SETUP_PARAMS, type SetupResults } from './setup.ts';
import { AUDIENCES, type Loss } from './storage.ts';
import { USB_PARAMS, type UsbResults } from './usb.ts';
import type { Vitals } from './vitals.ts';

const audience = z.object({ audience: z.enum(AUDIENCES) });

/** Each method's parameters, which the engine checks. Clients import this file for its types alone. */
export const PARAMS = {
  'app.info': none,
  /** Why nothing can be stored at present, if that is so. */
  'storage.fault': none,
  /** The latest loss, until this audience has been told of it. */
  'storage.loss': audience,
  'storage.lossTold': audience,
  /** Replaces the boards whose events this client gets. `liveHeap` makes them sample faster meanwhile. */
  'app.watch': z.object({ boardIds, liveHeap: z.boolean().optional() }),

  'discovery.get': none,
  'discovery.set': z.object({ name: z.string(), enabled: z.boolean() }),

  ...USB_PARAMS,
  ...SETUP_PARAMS,
  ...FLASH_PARAMS,

  'fleet.list': none,
  /** By id, for the boards that are online. */
  'fleet.vitals': none,
  /** Lists the fleet once discovery has gone quiet and each board has been tried, or after `waitMs`. */
  'fleet.survey': z.object({ waitMs: z.number().min(0).max(3_600_000) }),
  /**
   * The boards that BOARDS names. `found` lets `all` take in unpaired boards. Waits up to `waitMs` for
   * unknown boards to be found; then for links, either until each is `online` or until each has been `tried`.
   */
  'fleet.select': z.object({
    selector: z.string().max(65_536),
    scope: z.enum(['adopted', 'found']),
    until: z.enum(['known', 'tried', 'online']),
    waitMs: z.number().min(0).max(3_600_000),
  }),
  /** Finds the board at `HOST[:PORT]`, managed or stock, without adopting it. */
  'fleet.addAddress': z.object({ address: z.string().max(1024) }),
  /** Pairs, harmlessly if repeated. A board whose certificate has changed needs `trustNewCertificate`. */
  'fleet.adopt': board.extend({ trustNewCertificate: z.boolean().optional() }),
  'fleet.rename': board.extend({ name: z.string().max(1024) }),
  /** Changes every board or none. */
  'fleet.tag': z.object({
    boardIds,
    add: z.array(z.string().max(1024)).max(1024),
    remove: z.array(z.string().max(1024)).max(1024),
  }),

  ...CHAT_PARAMS,

  'inbox.list': board,
  'inbox.answer': board.extend({ id: z.string(), approve: z.boolean() }),

  ...TELEMETRY_PARAMS,

  ...GPIO_PARAMS,

  'settings.get': board,
  /** An empty value restores the default. */
  'settings.set': board.extend({ values: z.record(z.string(), z.string()) }),

  ...MEMORY_PARAMS,

  /** Adds the files of a flash dump or SPIFFS image as a board. */
  'images.import': z.object({ fileName: z.string().max(1024), data }),

  ...ROLLOUT_PARAMS,

  ...APP_DATA_PARAMS,

  /** Answered by the window's host, which then connects the client to the demo's engine, or back. */
  'demo.enter': none,
  'demo.leave': none,
} satisfies Record<keyof Results, z.ZodType>;

export interface Results
  extends
    AppDataResults,
    SetupResults,
    ChatResults,
    GpioResults,
    MemoryResults,
    TelemetryResults,
    UsbResults,
    FlashResults,
    RolloutResults {
  'app.info': Records.AppInfo;
  'app.watch': null;
  'storage.fault': ErrorData | null;
  'storage.loss': Loss | null;
  'storage.lossTold': null;
  'discovery.get': Records.DiscoverySettings;
  'discovery.set': Records.DiscoverySettings;
  'fleet.list': Records.Board[];
  'fleet.vitals': Record<string, Vitals>;
  'fleet.survey': Records.Board[];
  'fleet.select': Records.Board[];
  'fleet.addAddress': Records.Board;
  'fleet.adopt': Records.Board;
  'fleet.rename': Records.Board;
  'fleet.tag': Records.Board[];
  'inbox.list': InboxItem[];
  'inbox.answer': null;
  'settings.get': Records.Setting[];
  'settings.set': Records.Setting[];

  'images.import': { board: Records.Board; files: number; problems: string[] };
  'demo.enter': null;
  'demo.leave': null;
}

export type Method = keyof Results;
export type Params<M extends Method> = z.infer<(typeof PARAMS)[M]>;
