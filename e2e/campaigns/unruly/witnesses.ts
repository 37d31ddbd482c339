import { setTimeout as sleep } from 'node:timers/promises';
import { expect } from 'vitest';
import type { FleetClient } from '../../../app/api/client.ts';
import { startModel } from '../../stand-ins/model.ts';
import { pair } from '../../support/board-client.ts';
import { startBoard } from '../../support/board.ts';
import { adopt } from '../../support/engine-process.ts';

const FIRST_LINE = 'Logged before any fault';

/** Two sound boards, which chat and change a file until they are stopped, and must never leave `online`. */
export async function startWitnesses(app: FleetClient) {
  const model = await startModel();
  const boards = await Promise.all([1, 2].map(() => startBoard({ light: true })));
  const ids = boards.map(({ id }) => id);
  for (const board of boards) {
    await adopt(app, board);
    await app.call('settings.set', { boardId: board.id, values: { 'llm.baseUrl': model.url } });
    board.log('I', 'witness', FIRST_LINE);
  }
  const troubles: unknown[] = [];
  app.on('fleet.changed', (change) => {
    troubles.push(
      ...change.boards.filter(
        ({ id, status, problem }) => ids.includes(id) && (status !== 'online' || problem),
      ),
    );
  });

  const figures = { rounds: 0, slowestRoundMs: 0 };
  let isStopping = false;
  const work = Promise.allSettled(
    boards.map(async (board) => {
      const boardId = board.id;
      const owner = await pair(board);
      for (let round = 0; !isStopping; round++, await sleep(300)) {
        const started = performance.now();
        const text = `Round ${round}`;
        expect(await app.call('chat.send', { boardId, text })).toMatchObject({
          state: 'done',
          reply: expect.stringContaining(text),
        });
        // Written by another client, so that only a sync that nobody asked for can bring it.
        const data = Buffer.from(text);
        const sha256 = Buffer.from(await crypto.subtle.digest('SHA-256', data)).toString('hex');
        await owner.call('files.write', { path: 'round.md', offset: 0, size: data.length, sha256 }, data);
        const isSynced = async () =>
          (await app.call('files.list', { boardId })).files.some((file) => file.sha256 === sha256);
        while (!(await isSynced())) {
          expect(performance.now() - started, 'the wait for a sync').toBeLessThan(120_000);
          await sleep(50);
        }
        figures.rounds++;
        figures.slowestRoundMs = Math.max(figures.slowestRoundMs, Math.round(performance.now() - started));
      }
    }),
  );

  return {
    boards,
    async stop() {
      isStopping = true;
      expect((await work).filter(({ status }) => status === 'rejected')).toEqual([]);
      expect(troubles).toEqual([]);
      return figures;
    },
    /** How many of them still have their oldest line. */
    countFirstLines: async () =>
      (await app.call('logs.query', { boardIds: ids, search: FIRST_LINE, limit: 9 })).length,
  };
}
