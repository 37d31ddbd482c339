import { expect, test } from 'vitest';
import { startModel } from '../stand-ins/model.ts';
import { startBoard } from '../support/board.ts';
import { startApp } from '../support/engine.ts';
import { addBuild, joinWifi, runRoster, WIFI } from '../support/roster.ts';

test('thirty blank boards are set up eight at a time, and the one that is pulled fails alone', async () => {
  const [app, model] = await Promise.all([startApp(), startModel()]);
  const boards = await Promise.all(Array.from({ length: 30 }, () => startBoard({ blank: true, joinWifi })));
  await addBuild(app);
  const settings = { ...WIFI, 'llm.baseUrl': model.url, 'llm.model': 'stand-in' };
  await app.call('profiles.save', { name: 'class', settings });
  const csv = ['name,profile', ...boards.map((_, index) => `desk ${index},class`)].join('\n');

  const pulled = boards[11];
  const busy = new Set<string>();
  let most = 0;
  app.on('setup.progress', ({ name, step }) => {
    if (step === 'done' || step === 'failed') busy.delete(name);
    else most = Math.max(most, busy.add(name).size);
  });
  const stop = app.on('flash.progress', ({ port, phase }) => {
    if (port !== pulled.serial || phase !== 'writing') return;
    stop();
    void pulled.close();
  });

  const rows = await runRoster(app, csv, boards);
  expect(rows.map(({ result }) => result)).toEqual(
    boards.map((board) => (board === pulled ? 'failed' : 'set-up')),
  );
  expect(most).toBe(8);
  for (const [index, board] of boards.entries()) {
    if (board !== pulled)
      expect(await app.board(board.id)).toMatchObject({ name: `desk ${index}`, status: 'online' });
  }

  const spare = await startBoard({ blank: true, joinWifi });
  const again = await runRoster(app, csv, [spare]);
  expect(again.filter(({ result }) => result !== 'unchanged')).toMatchObject([
    { name: 'desk 11', id: spare.id },
  ]);
});
