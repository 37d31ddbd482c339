import type { Services } from '../feature.ts';
import type { WriteFlash } from '../flashing/flashing.ts';
import type { Changes } from './changes.ts';
import type { Network } from './network.ts';
import type { Notes } from './notes.ts';
import type { Profiles } from './profiles.ts';

/** What a roster is worked with. */
export interface Parts {
  services: Services;
  notes: Notes;
  changes: Changes;
  profiles: Profiles;
  network: Network;
  flash: WriteFlash;
}
