import { FleetError } from '../../api/errors.ts';
import type { SetupResults } from '../../api/setup.ts';
import { inBackground } from '../background.ts';
import type { Feature, Services } from '../feature.ts';
import type { WriteFlash } from '../flashing/flashing.ts';
import type { Member } from '../fleet/member.ts';
import type { Memory } from '../memory/memory.ts';
import type { SecretStore } from '../secrets/secret-store.ts';
import { Changes } from './changes.ts';
import { diagnose } from './doctor.ts';
import { exportBoards } from '../roster/export.ts';
import { handoverHandlers } from './handover.ts';
import { Network } from './network.ts';
import type { BoardNote } from './notes.ts';
import { identify, prepare } from './prepare.ts';
import { Profiles, type StoredProfile } from './profiles.ts';
import { describe, planRoster } from '../roster/plan.ts';
import { runRoster } from '../roster/run.ts';
import { SealedMap } from './sealed-map.ts';
import { settingHandlers, type SettingMethod } from './settings.ts';

/** Where Espressif's development boards, and most copies of them, have their LED. */
const USUAL_LED_PIN = 48;

/** A board's way into the fleet, its settings while it is there, and its way out. */
export function startSetup(
  services: Services,
  secrets: SecretStore,
  memory: Memory,
  flash: WriteFlash,
): Feature<keyof SetupResults | SettingMethod> {
  const { store, fleet } = services;
  const notes = new SealedMap<BoardNote>(store, secrets, 'boardNotes');
  const changes = new Changes(services, notes);
  const stored = new SealedMap<StoredProfile>(store, secrets, 'profiles');
  const profiles = new Profiles(services, stored, notes, changes, memory.editor);
  const network = new Network(services, secrets, changes);
  const parts = { services, notes, changes, profiles, network, flash };
  const membersOf = (ids: string[]): Member[] => [...new Set(ids)].map((id) => fleet.get(id));
  const nothing = (): null => null;
  let roster: Promise<unknown> | undefined;

  // The store drops or moves the row itself, which leaves the copy in RAM.
  fleet.on('erasing', ({ id }) => notes.forget(id));
  fleet.on('merging', (from, into) => inBackground('Moving set-up notes', notes.rename(from.id, into.id)));

  return {
    handlers: {
      ...settingHandlers(services, notes, changes),
      ...handoverHandlers(services, secrets, notes, memory),

      'profiles.list': () => profiles.list(),
      'profiles.save': (params) => profiles.save(params),
      'profiles.remove': ({ name }) => profiles.remove(name).then(nothing),
      'profiles.apply': ({ name, boardIds, dryRun }) => profiles.apply(name, membersOf(boardIds), dryRun),
      'profiles.detach': ({ boardIds }) => profiles.detach(membersOf(boardIds)).then(nothing),
      'profiles.drift': ({ name }) => profiles.drift(name),

      'doctor.run': ({ boardId, spend }) => diagnose(fleet.get(boardId), spend),
      'board.blink': ({ boardId, pin = USUAL_LED_PIN }) =>
        fleet.get(boardId).linkFor('setup').call('blink', { pin }).then(nothing),

      'setup.prepare': async ({ port, ...options }) =>
        (await prepare(services, flash, await identify(services, port), options)).describe(),
      'setup.networks': ({ boardId }) => network.scan(fleet.get(boardId)),
      'setup.join': ({ boardId, ssid, password }) =>
        network.join(fleet.get(boardId), ssid, password).then(nothing),
      'setup.models': async ({ boardId }) =>
        (await fleet.get(boardId).linkFor('setup').call('models.list', {})).models,
      'setup.reach': ({ boardId }) => network.reach(fleet.get(boardId)),

      'roster.plan': async ({ data, ports }) => {
        const { assignments, remarks } = await planRoster(parts, Buffer.from(data, 'base64'), ports);
        return { rows: assignments.map(describe), remarks };
      },
      'roster.run': ({ data, ports, overwrite }) => {
        // Two at once would give one row to two boards.
        if (roster) throw new FleetError('busy', 'Another roster is being set up. Wait for it to end.');
        const run = planRoster(parts, Buffer.from(data, 'base64'), ports).then(
          async ({ assignments, ...rest }) => ({
            rows: await runRoster(parts, assignments, overwrite),
            ...rest,
          }),
        );
        roster = run;
        return run.finally(() => (roster = undefined));
      },
      'roster.export': ({ boardIds, gatewayTokens }) =>
        exportBoards(parts, membersOf(boardIds), gatewayTokens),
    },
  };
}
