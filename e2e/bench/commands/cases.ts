import { ROLLOUTS } from '../lived-in/history.ts';

/** Whatever the fleet's size. */
const ONE_BOARD_MS = 300;
/** For work on every board, or on a whole flash chip. */
const WHOLE_FLEET_MS = 5000;
/** For what starts an engine or virtual boards, or restarts a board. */
const STARTING_MS = 1000;
/** For what links to every board first, rewrites the database, or restarts boards several times. */
const LONG_JOB_MS = 10_000;

export interface Case {
  /** In capitals are the words that `props.ts` gives a value. */
  line: string;
  atMostMs: number;
  /** It would do other work, or none, a second time. */
  once?: true;
  status?: number;
  /** It runs until it is stopped, so it is timed to its first output. */
  lasts?: true;
  /** Untimed commands that it needs done first, whatever their exit status. */
  before?: string[];
}

const read = (line: string, more?: Partial<Case>): Case => ({ line, atMostMs: ONE_BOARD_MS, ...more });
const change = (line: string, more?: Partial<Case>): Case => read(line, { once: true, ...more });
const bulk = (line: string, more?: Partial<Case>): Case =>
  change(line, { atMostMs: WHOLE_FLEET_MS, ...more });

const [HELD, GOOD, BAD] = [ROLLOUTS + 1, ROLLOUTS + 2, ROLLOUTS + 4];

/** In order: later ones use what earlier ones have made. */
export const BESIDE_ENGINE: Case[] = [
  read('--version'),
  read('list'),
  read('adopt A'),
  read('name A kitchen'),
  read('tag all lab'),
  read('ports'),
  read('scan 127.0.0.1/32'),
  read('interfaces'),
  read('serve', { lasts: true }),
  change('chat A hello'),
  read('chat A'),
  read('inbox A'),
  read('gpio A'),
  read('config A'),
  bulk('config all llm.maxTokens=900'),
  read('queued'),

  read('alerts --all'),
  read('crashes list'),
  read('crashes show 1'),
  read('crashes add-map MAP'),
  read('heap A'),
  read('heap A --csv'),
  bulk('heap all --compare board'),
  read('logs A'),
  read('logs all --search checksum'),
  read('retention'),
  read('data set-aside'),

  read('doctor A'),
  read('profile'),
  read('profile save spare llm.model=other'),
  bulk('profile apply house all'),
  bulk('profile drift house'),
  bulk('profile detach all'),
  change('profile rm spare'),
  read('wifi A'),
  read('models A'),
  change('blink A'),
  read('roster all'),
  read('pairings A'),

  read('sync A'),
  bulk('sync all'),
  read('files ls A'),
  read('files cat A MEMORY'),
  read('files history A MEMORY'),
  read('files diff A MEMORY 1'),
  read('files compare MEMORY'),
  read('files edits'),
  change('files put A note.md FILE'),
  change('files rm A note.md'),
  change('files restore A MEMORY 1'),
  read('files export A FOLDER', { once: true }),
  change('files import B FOLDER'),
  change('files rewind A TODAY'),
  bulk('files send all note.md FILE'),
  bulk('search water'),
  change('skills add FILE care'),
  read('skills ls'),
  read('skills cat care'),
  bulk('skills send care all'),
  change('skills rm care'),
  change('schedule set A job hi --every 1d'),
  read('schedule ls A'),
  change('schedule pause A job'),
  change('schedule resume A job'),
  bulk('schedule send A all'),
  change('schedule rm A job'),
  change('copy A B'),
  bulk('import DUMP'),
  read('inspect DUMP'),

  change('sim image 3.0.0 --release --out BUILD'),
  change('firmware add BUILD'),
  read('firmware'),
  read('firmware history A'),
  read('rollout'),
  read('rollout show 1'),
  read('rollout follow 1'),
  change(`rollout pause ${HELD}`, { before: ['update 2.0.0 all --hours LATER'] }),
  change(`rollout resume ${HELD}`, { status: 1 }),
  change(`rollout cancel ${HELD}`),
  bulk('update 2.0.0 A'),
  bulk(`rollout back ${GOOD}`),
  bulk(`rollout retry ${BAD}`, {
    before: ['sim image 4.0.0 --fault crash-on-boot --out BAD', 'update BAD A'],
    status: 1,
  }),

  bulk('setup ROSTER BLANK'),
  read('console spare help'),
  bulk('flash BUILD BLANK'),
  bulk('backup BLANK'),
  read('backups spare'),
  bulk('restore spare BLANK'),
  bulk('migrate BUILD STOCK'),
  bulk('unmigrate OLD STOCK'),
];

/** Once the spare boards have been switched off. */
export const WITH_SPARES_OFF: Case[] = [
  change('files resolve spare note.md board', { before: ['files put spare note.md FILE'] }),
  change('move B C'),
  change('erase B', { atMostMs: LONG_JOB_MS }),
  change('reset B', { atMostMs: STARTING_MS }),
  change('forget C'),
  read('archive'),
  bulk('diagnostics'),
  read('sim', { lasts: true, atMostMs: STARTING_MS }),
  bulk('demo', { atMostMs: LONG_JOB_MS }),
];

export const FROM_NO_ENGINE: Case[] = [
  change('list', { atMostMs: LONG_JOB_MS }),
  ...['heap A', 'files cat A MEMORY', 'logs A', 'search water --stored'].map((line) =>
    change(line, { atMostMs: STARTING_MS }),
  ),
];

/** The commands that are not timed here, and why. */
export const NOT_TIMED: Record<string, string> = Object.fromEntries([
  ...['crashes', 'files', 'skills', 'schedule', 'data'].map(
    (name) => [name, 'It only holds subcommands.'] as const,
  ),
  ...['backup', 'restore', 'repair'].map(
    (name) => [`data ${name}`, 'The section data-commands times it.'] as const,
  ),
]);
