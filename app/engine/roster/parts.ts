import type { Services } from '../feature.ts';
import type { WriteFlash } from '../flashing/flashing.ts';
import type { Changes } from '../setup/changes.ts';
import type { Network } from '../setup/network.ts';
import type { Notes } from '../setup/notes.ts';
import type { Profiles } from '../setup/profiles.ts';

/** What a roster is worked with. */
export interface Parts {
  services: Services;
  notes: Notes;
  changes: Changes;
  profiles: Profiles;
  network: Network;
  flash: WriteFlash;
}
