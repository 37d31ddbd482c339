import Sqlite from 'better-sqlite3';
import * as fc from 'fast-check';
import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect } from 'vitest';
import { DRAFT } from '../../app/engine/disk.ts';
import { APP_SESSION_PATH } from '../../firmware/protocol/sessions.ts';
import { startApp } from './engine.ts';
import { adoptRelayed, readText, sessionLine, versionsOf, writeText } from './memory.ts';
import { tempFolder } from './temp-folder.ts';

/** Both sides only add to this one, so each line must end up in it, once. */
const LIST = 'memory/list.md';
/** Both sides replace this one, so they clash. */
const TITLE = 'memory/title.md';
const OLD_MESSAGES = 250;

const STEP = fc.record({
  actor: fc.constantFrom(
    'agent adds',
    'agent replaces',
    'user adds',
    'user adds',
    'user replaces',
    'user removes',
    'user resolves',
  ),
  fault: fc.constantFrom(
    'none',
    'none',
    'none',
    'lost packet',
    'lost packet',
    'offline',
    'power cut',
    'kill',
  ),
  moment: fc.integer({ min: 0, max: 5 }),
});

/** Interleaves agent writes, user edits and faults, then checks that both sides agree and that nothing is lost. */
export async function runMemoryModel(seed: number, stepCount: number) {
  let app = await startApp();
  // A few turns short of the size at which the board trims a synced history.
  const history = Array.from({ length: OLD_MESSAGES }, (_, n) =>
    sessionLine(`old ${n} `.padEnd(1000, '.')),
  ).join('');
  const files = { [LIST]: '# List\nEND\n', [TITLE]: 'first\n', [APP_SESSION_PATH]: history };
  const rig = await adoptRelayed(app, { files });
  const { board, boardId, relay } = rig;
  const listed: string[] = [];
  const titles = new Set(['first\n']);
  let agentTitle: string | undefined;
  let turns = 0;

  /** The app may replace what the agent wrote only once it holds it. */
  const noteTitles = async () => {
    if (agentTitle && board.files.text(TITLE) !== agentTitle) titles.add(agentTitle);
    for (const title of await versionsOf(app, boardId, TITLE)) if (title) titles.add(title);
  };
  const latest = async (path: string) => {
    const { files: stored, edits } = await app.call('files.list', { boardId });
    return [...edits, ...stored].find((file) => file.path === path)?.sha256 ?? null;
  };

  async function act(actor: string, mark: string, moment: number) {
    if (actor === 'agent adds') {
      await rig.agent('edit_file', { path: LIST, old_string: 'END', new_string: `${mark}\nEND` });
      listed.push(mark);
    } else if (actor === 'agent replaces') {
      await noteTitles();
      await rig.agent('write_file', { path: TITLE, content: `${mark}\n` });
      agentTitle = `${mark}\n`;
    } else if (actor === 'user adds') {
      const base = (await latest(LIST))!;
      const text = await readText(app, boardId, LIST, base);
      await writeText(app, boardId, LIST, text.replace(moment % 2 ? 'END' : /(?<=\n)/, `${mark}\n$&`), base);
      listed.push(mark);
    } else if (actor === 'user replaces') {
      await writeText(app, boardId, TITLE, `${mark}\n`, await latest(TITLE));
      titles.add(`${mark}\n`);
    } else {
      const keep = moment % 2 ? 'mine' : 'board';
      const asked =
        actor === 'user removes'
          ? app.call('files.remove', { boardId, path: TITLE })
          : app.call('files.resolve', { boardId, path: TITLE, keep });
      await asked.catch((error) => expect(error.code).toBe('not-found'));
    }
    if (actor.startsWith('agent')) turns++;
  }

  /** What a killed app leaves is what it had committed, so the next one starts from just that. */
  async function kill() {
    relay.drop();
    const dataFolder = tempFolder();
    cpSync(app.dataFolder, dataFolder, {
      recursive: true,
      filter: (path) => !path.includes('fleet.db') && !path.endsWith(DRAFT),
    });
    const db = new Sqlite(join(app.dataFolder, 'fleet.db'), { readonly: true });
    db.prepare('VACUUM INTO ?').run(join(dataFolder, 'fleet.db'));
    db.close();
    relay.isBlocked = true;
    await app.stop();
    relay.isBlocked = false;
    app = await startApp({ dataFolder });
  }

  for (const [index, { actor, fault, moment }] of (
    await fc.sample(STEP, { seed, numRuns: stepCount })
  ).entries()) {
    const mark = `- ${actor} ${index}`;
    if (fault === 'offline') relay.isBlocked = true;
    if (fault === 'offline' || fault === 'kill') relay.drop();
    if (fault === 'lost packet') relay.packetsLeft = moment;
    let isCut = false;
    if (fault === 'power cut' && actor.startsWith('user')) {
      void board.cutPowerAtWrite(moment + 1).then(() => {
        isCut = true;
        relay.drop();
      });
    }
    await act(actor, mark, moment);

    if (fault === 'power cut') {
      // A cut that no write has set off is called off.
      if (!isCut) void board.cutPowerAtWrite(Infinity);
      await rig.restart();
    }
    if (fault === 'kill') {
      // It dies partway through catching up.
      relay.isBlocked = false;
      await app.untilStatus(boardId, 'online');
      await sleep(moment);
      await kill();
    }
    if (fault === 'none' && moment < 4) {
      relay.isBlocked = false;
      await rig.sync(app);
    }
  }

  Object.assign(relay, { isBlocked: false, packetsLeft: Infinity });
  await rig.sync(app);
  for (const { path, state } of (await app.call('files.list', { boardId })).edits) {
    expect({ path, state }).toEqual({ path: TITLE, state: 'conflict' });
    await app.call('files.resolve', { boardId, path, keep: 'mine' });
  }
  await rig.sync(app);

  const { files: stored, edits } = await app.call('files.list', { boardId });
  expect(edits).toEqual([]);
  expect(stored.map(({ path }) => path).sort()).toEqual(
    board.files
      .paths()
      .filter((path) => !path.startsWith('.~'))
      .sort(),
  );
  for (const { path } of stored)
    expect(await readText(app, boardId, path), path).toBe(board.files.text(path));
  expect(board.files.text(LIST)!.split('\n').slice(1, -2).sort()).toEqual(listed.sort());
  await noteTitles();
  expect(await versionsOf(app, boardId, TITLE)).toEqual(expect.arrayContaining([...titles]));
  const { items } = await app.call('chat.history', { boardId, path: APP_SESSION_PATH, limit: 10_000 });
  expect(items).toHaveLength(OLD_MESSAGES + 2 * turns);
}
