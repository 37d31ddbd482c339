import { FleetError } from '../../api/errors.ts';
import type { Feature, Services } from '../feature.ts';
import { Library } from './library.ts';
import { Updater } from './updater.ts';

export async function startUpdates(
  services: Services,
): Promise<Feature<`updates.${'library' | 'addImage' | 'run' | 'history'}`>> {
  const { store, fleet, clients } = services;
  const library = new Library(services);
  const updater = new Updater(services, await store.updates.open());
  return {
    handlers: {
      'updates.library': () => store.updates.images(),
      'updates.addImage': async ({ data }) => {
        const image = await library.add(Buffer.from(data, 'base64'));
        clients.tell('library.changed', null);
        return image;
      },
      'updates.run': async ({ boardId, sha256 }) => {
        const image = await library.load(sha256);
        const member = fleet.get(boardId);
        if (!member.adopted)
          throw new FleetError('unpaired', `Pair ${member.record.name} before updating it.`);
        if (member.update) throw new FleetError('busy', `${member.record.name} is already being updated.`);
        return updater.run(member, image);
      },
      'updates.history': ({ boardId }) => store.updates.history(boardId),
    },
  };
}
