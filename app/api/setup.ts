import { z } from 'zod';
import { board, boardIds, data, dryRun, none, port, sha256 } from './fields.ts';
import type { Board } from './records.ts';
import type * as Setup from './setup-records.ts';

const text = z.string().max(65_536);
const named = z.object({ name: text });
const roster = z.object({ data, ports: z.array(port).max(1024) });

export const SETUP_PARAMS = {
  /** Checks every board before it changes any. One that is away gets the change when it returns. */
  'settings.change': z.object({ boardIds, values: z.record(text, text), dryRun }),
  'settings.queued': none,
  /** Ends a queued change: `mine` sends it over whatever the board has, and `board` drops it. */
  'settings.resolve': board.extend({ keep: z.enum(['mine', 'board']) }),

  'profiles.list': none,
  /** Makes or changes a profile, and touches no board. What is not given stays; a null setting is taken out. */
  'profiles.save': named.extend({
    settings: z.record(text, text.nullable()),
    personality: text.nullable().optional(),
    skills: z.array(text).max(1024).optional(),
  }),
  /** Its boards keep what they have. */
  'profiles.remove': named,
  'profiles.apply': named.extend({ boardIds, dryRun }),
  'profiles.detach': z.object({ boardIds }),
  /** The profile's boards that differ from it, by what was last read from each. */
  'profiles.drift': named,

  'doctor.run': board.extend({ spend: z.boolean() }),

  /** Flashes the board unless it has managed firmware, and pairs it. Only a blank one is flashed without `overwrite`. */
  'setup.prepare': z.object({ port, sha256: sha256.optional(), overwrite: z.boolean() }),
  'setup.networks': board,
  /** Answers once the board is on the network. */
  'setup.join': board.extend({ ssid: text, password: text }),
  'setup.models': board,
  'setup.reach': board,

  'roster.plan': roster,
  /** `overwrite` names the ports whose boards may be taken although they are not blank. */
  'roster.run': roster.extend({ overwrite: z.array(port) }),
  /** As CSV. With `gatewayTokens`, a board that has none is given one. */
  'roster.export': z.object({ boardIds, gatewayTokens: z.boolean() }),

  'board.blink': board.extend({ pin: z.int().min(0).max(48).optional() }),
  'pairings.list': board,
  'pairings.revoke': board.extend({ id: text }),
  /** Gives up the pairing. What is stored goes to the archive, or with `erase` goes for good. */
  'fleet.forget': board.extend({ erase: z.boolean() }),
  /** Erases the board for its next owner, and moves what is stored of it to the archive, under a new id. */
  'fleet.reset': board,
  'fleet.archive': none,
} satisfies Record<keyof SetupResults, z.ZodType>;

export interface SetupResults {
  'settings.change': Setup.BoardChange[];
  'settings.queued': Setup.QueuedChange[];
  'settings.resolve': null;
  'profiles.list': Setup.Profile[];
  'profiles.save': Setup.Profile;
  'profiles.remove': null;
  'profiles.apply': Setup.BoardChange[];
  'profiles.detach': null;
  'profiles.drift': Setup.BoardChange[];
  'doctor.run': Setup.Diagnosis;

  'setup.prepare': Board;
  'setup.networks': Setup.WifiNetwork[];
  'setup.join': null;
  'setup.models': string[];
  'setup.reach': Setup.Reach;
  'roster.plan': Setup.RosterPlan;
  'roster.run': { rows: Setup.RosterResult[]; remarks: string[]; lostPorts: string[] };
  'roster.export': { csv: string; remarks: string[] };
  'board.blink': null;
  'pairings.list': Setup.Pairing[];
  'pairings.revoke': null;
  /** `stillPaired`: the board was out of reach, so it keeps this computer's pairing. */
  'fleet.forget': { stillPaired: boolean };
  'fleet.reset': { archive: Setup.ArchivedBoard };
  'fleet.archive': Setup.ArchivedBoard[];
}

export interface SetupEvents {
  /** A profile, a queued change or the archive has changed, or a board's settings have. */
  'setup.changed': null;
  'setup.progress': Setup.SetupProgress;
}
