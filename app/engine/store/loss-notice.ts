import { AUDIENCES, type Loss } from '../../api/storage.ts';
import type { Feature } from '../feature.ts';
import type { PreferenceQueries } from './preference-queries.ts';
import type { Store } from './store.ts';

const PREFERENCE = 'commit.loss';

/** The window and the command line are each told, so that a script does not take the notice from the user. */
interface Notice {
  loss: Loss;
  untold: readonly (typeof AUDIENCES)[number][];
}

export function noteLoss(preferences: PreferenceQueries, loss: Loss): void {
  preferences.set(PREFERENCE, JSON.stringify({ loss, untold: AUDIENCES } satisfies Notice));
}

/** When the latest loss was found, told or not. */
export async function latestLoss(store: Store): Promise<number | undefined> {
  return (await readLossNotice(store))?.loss.foundAt;
}

async function readLossNotice({ preferences }: Store): Promise<Notice | null> {
  return JSON.parse((await preferences.get(PREFERENCE)) ?? 'null') as Notice | null;
}

export async function startLossNotice(store: Store): Promise<Feature<'storage.loss' | 'storage.lossTold'>> {
  // Each command asks, and is not to wait for the database.
  const notice = await readLossNotice(store);
  return {
    handlers: {
      'storage.loss': ({ audience }) => (notice?.untold.includes(audience) ? notice.loss : null),
      'storage.lossTold': async ({ audience }) => {
        if (!notice) return null;
        notice.untold = notice.untold.filter((each) => each !== audience);
        await store.preferences.set(PREFERENCE, JSON.stringify(notice));
        return null;
      },
    },
  };
}
