import { randomUUID } from 'node:crypto';
import type { Database } from 'better-sqlite3';
import { expect } from 'vitest';
import type { FleetClient } from '../../app/api/client.ts';
import { followRollout } from '../../app/api/follow-rollout.ts';
import { sha256Of } from '../../app/engine/sha256.ts';
import { codeLikeFiller } from '../../app/simulator/filler.ts';
import { APP_SESSION_PATH } from '../../firmware/protocol/sessions.ts';
import type { ModelServer } from '../stand-ins/model-server.ts';
import type { BoardClient } from '../support/board-client.ts';
import type { TestBoard } from '../support/board.ts';
import { base64 } from '../support/engine.ts';
import { addImage } from '../support/rollout.ts';
import type { Acknowledged } from './engine-audit.ts';

interface Bench {
  board: TestBoard;
  model: ModelServer;
  /** Another computer that is paired with the board. */
  other: () => Promise<BoardClient>;
  acknowledged: Acknowledged;
}

/** One piece of work, made ready. */
export interface Work {
  run(): Promise<unknown>;
  /** How far a killed engine's database says that it had got; null if it had not begun, or was done. */
  stage(db: Database): string | null;
  /** Waits for the next engine to finish it, unasked. */
  finished(app: FleetClient): Promise<void>;
}

const PATIENCE = { timeout: 60_000 };

function untilLevel(app: FleetClient, board: TestBoard) {
  const differences = async () => {
    const { files, edits } = await app.call('files.list', { boardId: board.id });
    const stored = new Map(files.map(({ path, sha256 }) => [path, sha256]));
    const paths = board.files.paths().filter((path) => !path.startsWith('.'));
    return [...edits, ...paths.filter((path) => stored.get(path) !== sha256Of(board.files.get(path)))];
  };
  return expect.poll(differences, PATIENCE).toEqual([]);
}

/** Six files change on the board, and two in the app. */
async function sync(app: FleetClient, { board, other, acknowledged }: Bench, round: number): Promise<Work> {
  const boardId = board.id;
  const version = (path: string, lines: number) => ({
    path,
    data: Buffer.from(`${path} in round ${round}\n`.repeat(lines)),
  });
  const theirs = [1, 2, 3, 4, 5, 6].map((n) => version(`notes/theirs-${n}.md`, n * 60));
  const ours = [1, 2].map((n) => version(`notes/ours-${n}.md`, n * 300));
  const sent = [];
  const computer = await other();
  const write = ({ path, data }) => {
    const old = board.files.get(path);
    const params = {
      path,
      offset: 0,
      size: data.length,
      sha256: sha256Of(data),
      baseSha256: old && sha256Of(old),
    };
    return computer.call('files.write', params, data);
  };
  let written: Promise<unknown>;
  return {
    async run() {
      await (written = Promise.all(theirs.map(write)));
      await app.call('files.sync', { boardId });
      for (const { path, data } of theirs) acknowledged.file(path, data);
      for (const { path, data } of ours) {
        await app.call('files.write', { boardId, path, data: base64(data) });
        acknowledged.file(path, data);
        sent.push({ path, data });
      }
    },
    stage(db) {
      const has = db.prepare('SELECT 1 FROM file_versions WHERE sha256 = ? AND NOT unsent');
      const count = [...theirs, ...ours].filter(({ data }) => has.get(sha256Of(data))).length;
      if (db.prepare('SELECT 1 FROM edits').get()) return 'sending an edit';
      return count < theirs.length ? 'fetching' : count < theirs.length + ours.length ? 'comparing' : null;
    },
    async finished(next) {
      await written;
      computer.socket.close();
      await untilLevel(next, board);
      for (const { path, data } of [...theirs, ...sent]) expect(board.files.get(path)).toEqual(data);
    },
  };
}

function chat(app: FleetClient, { board, model, acknowledged }: Bench, round: number): Work {
  const turns = [1, 2].map((n) => ({ turnId: randomUUID(), text: `Message ${n} of round ${round}.` }));
  const timesAsked = (text: string) => model.requests.filter(({ userText }) => userText === text).length;
  return {
    async run() {
      for (const turn of turns)
        acknowledged.turn(await app.call('chat.send', { boardId: board.id, ...turn }), true);
    },
    stage: (db) => (db.prepare(`SELECT 1 FROM turns WHERE state = 'running'`).get() ? 'in a turn' : null),
    async finished(next) {
      const own = async () => {
        const { items } = await next.call('chat.history', {
          boardId: board.id,
          path: APP_SESSION_PATH,
          limit: 4,
        });
        return items.flatMap((item) => (item.kind === 'turn' ? item.turn : []));
      };
      await expect
        .poll(async () => (await own()).filter(({ state }) => state === 'running'), PATIENCE)
        .toEqual([]);
      await untilLevel(next, board);
      // What reached the board is answered and paid for once. What did not is never shown as answered.
      for (const { turnId, text } of turns) {
        const turn = (await own()).find(({ id }) => id === turnId);
        expect(timesAsked(text)).toBe(Number(turn?.state === 'done'));
        if (turn?.state === 'done') expect(turn.reply).toContain(text);
      }
    },
  };
}

async function update(app: FleetClient, { board, other, acknowledged }: Bench, round: number): Promise<Work> {
  const sha256 = await addImage(app, { version: `2.0.${round}`, code: codeLikeFiller(100_000, round + 1) });
  acknowledged.image(sha256);
  let id: number;
  return {
    async run() {
      ({ id } = await app.call('rollouts.start', { sha256, boardIds: [board.id], watchSeconds: 0 }));
      acknowledged.rollout(id);
      await followRollout(app, id);
    },
    stage: (db) =>
      db.prepare(`SELECT step FROM rollout_targets WHERE step <> 'updated'`).pluck().get() ?? null,
    async finished(next) {
      const [latest] = await next.call('rollouts.list', {});
      await expect
        .poll(() => next.call('rollouts.get', { id: id ?? latest.id }), PATIENCE)
        .toMatchObject({ state: 'finished', boards: [{ result: 'updated' }] });
      const computer = await other();
      expect(await computer.call('status')).toMatchObject({ imageSha256: sha256, onTrial: false });
      computer.socket.close();
    },
  };
}

export const WORKS = { sync, chat, update };
