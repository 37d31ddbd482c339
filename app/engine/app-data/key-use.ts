import { realpathSync } from 'node:fs';
import { type KeyPlace, parsePlace, PLACE_PREFERENCE, removeKey } from '../secrets/data-key.ts';
import { preferenceQueries } from '../store/preference-queries.ts';
import { sparePreference } from '../store/spare.ts';
import { withDatabase } from './database.ts';
import { isPartOf } from './layout.ts';

/**
 * Removes from the keychain each key that only the `going` folders use. It leaves one that was not made for this data
 * folder, which may be a copy of another, and all of them if a folder that stays cannot say which it needs.
 */
export async function removeUnusedKeys(
  dataFolder: string,
  going: string[],
  staying: string[],
): Promise<void> {
  const needed = staying.map(keyPlacesOf);
  if (needed.includes(null)) return;
  const kept = new Set(needed.flat().map((place) => place?.kind === 'keychain' && place.account));
  for (const place of going.flatMap(keyPlacesOf)) {
    if (place?.kind !== 'keychain' || kept.has(place.account)) continue;
    if (place.folder && isPartOf(place.folder, realpathSync(dataFolder))) await removeKey(place.account);
  }
}

/** By the database and by the spare, as either may be damaged or behind. Null if neither tells. */
function keyPlacesOf(folder: string): (KeyPlace | null)[] | null {
  const inSpare = parsePlace(sparePreference(folder, PLACE_PREFERENCE));
  try {
    return [
      inSpare,
      withDatabase(folder, 'read', (db) => parsePlace(preferenceQueries(db).get(PLACE_PREFERENCE))),
    ];
  } catch {
    return inSpare && [inSpare];
  }
}
