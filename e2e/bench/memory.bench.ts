import { spawnSync } from 'node:child_process';
import { fillStore, measureSearch } from './memory/search.ts';
import { measureAppends, measureDay } from './memory/sync.ts';
import { report } from './report.ts';

if (spawnSync('rg', ['--version']).error) throw new Error('The baseline for search is ripgrep. Install it.');

// The paced boards mostly wait, so the store is filled meanwhile.
const [appends, day, stored] = await Promise.all([measureAppends(), measureDay(), fillStore()]);
[...appends, ...day, stored.indexing].forEach(report);
(await measureSearch(stored.dataFolder)).forEach(report);
