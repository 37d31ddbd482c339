import { FleetError } from '../../api/errors.ts';
import type { RolloutResults } from '../../api/rollout-methods.ts';
import { actionsFor, type RolloutAction, type RolloutDetail } from '../../api/rollouts.ts';
import type { FirmwareImage } from '../../api/records.ts';
import type { Feature, Services } from '../feature.ts';
import { describeRollout, toHistory } from './describe.ts';
import { Library } from './library.ts';
import type { RolloutRecord } from './queries.ts';
import type { RolloutRun } from './rollout-run.ts';
import { Rollouts } from './rollouts.ts';
import { failuresOf, targetFor, waysBack, type Wish } from './wishes.ts';

const STATE_AFTER = { pause: 'paused', resume: 'running', cancel: 'cancelled' } as const;

export interface Updates extends Required<Feature<keyof RolloutResults>> {
  /** Resolves once no rollout is working. Boards that are queued, or held for the hours, do not count. */
  whenIdle(): Promise<void>;
}

/** Call it once the fleet has its boards. */
export async function startUpdates(services: Services): Promise<Updates> {
  const { store, fleet, clients } = services;
  const library = new Library(services);
  const rollouts = new Rollouts(services, library);
  await rollouts.recover();

  async function start(
    wishes: Wish[],
    settings: Pick<RolloutRecord, 'version' | 'watchSeconds' | 'hours'>,
  ): Promise<RolloutDetail> {
    const images = new Map((await store.updates.images()).map((image) => [image.sha256, image]));
    const targets = wishes.map(({ boardId, to }) => targetFor(fleet.get(boardId), to, images.get(to.sha256)));
    const startedBy = process.env['USER'] ?? process.env['USERNAME'] ?? null;
    const { version, watchSeconds, hours } = settings;
    const record = { version, watchSeconds, hours, startedBy, startedAt: Date.now(), reason: null };
    return describeRollout(await rollouts.start({ ...record, state: 'running' }, targets), fleet);
  }

  async function steer(run: RolloutRun, action: keyof typeof STATE_AFTER): Promise<RolloutDetail> {
    const { id, state } = run.record;
    if (state !== STATE_AFTER[action]) {
      if (!actionsFor(describeRollout(run, fleet)).includes(action)) {
        throw new FleetError('conflict', `Rollout ${id} is ${state}, so there is nothing to ${action}.`);
      }
      run.setState(STATE_AFTER[action]);
      rollouts.round();
      await run.save();
    }
    return describeRollout(run, fleet);
  }

  async function act(run: RolloutRun, action: RolloutAction): Promise<RolloutDetail> {
    if (action !== 'retry' && action !== 'back') return steer(run, action);
    const { id, state } = run.record;
    const wishes = action === 'retry' ? failuresOf(run.targets) : waysBack(run.targets, fleet);
    if (wishes.length === 0) {
      const lack = action === 'retry' ? 'has no failures' : 'has left no board on its image';
      throw new FleetError('conflict', `Rollout ${id} ${lack}.`);
    }
    if (action === 'retry') return start(wishes, { ...run.record, watchSeconds: run.watchSeconds });
    if (state !== 'finished') await steer(run, 'cancel');
    // The boards have run these images before, and whoever goes back is in a hurry.
    return start(wishes, { version: null, watchSeconds: 0, hours: null });
  }

  function announced(image: FirmwareImage): FirmwareImage {
    clients.tell('library.changed', null);
    return image;
  }

  return {
    handlers: {
      'updates.library': () => store.updates.images(),
      'updates.addImage': ({ data }) => library.add(Buffer.from(data, 'base64')).then(announced),
      'updates.addBuild': ({ build }) => library.addBuild(build).then(announced),
      'updates.history': async ({ boardId }) => toHistory(await store.updates.history(boardId)),
      'rollouts.start': async ({ sha256, boardIds, watchSeconds = null, hours = null }) => {
        const to = await library.load(sha256);
        const wishes = [...new Set(boardIds)].map((boardId) => ({ boardId, to }));
        return start(wishes, { version: to.version, watchSeconds, hours });
      },
      'rollouts.list': () => rollouts.latest(),
      'rollouts.get': async ({ id }) => describeRollout(await rollouts.get(id), fleet),
      'rollouts.act': async ({ id, action }) => act(await rollouts.get(id), action),
    },
    whenIdle: () => rollouts.whenIdle(),
    stop: () => rollouts.stop(),
  };
}
