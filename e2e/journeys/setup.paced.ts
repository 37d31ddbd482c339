import { startVirtualBoard } from '../../app/simulator/board.ts';
import { serveModel } from '../stand-ins/model-server.ts';
import { expect, test } from './support/test.ts';
import { inClassroom, walkWizard } from './support/wizard.ts';

test('a blank paced board gives its first reply after under 90 s of waiting', async ({
  folder,
  keep,
  launch,
}) => {
  const model = await keep(serveModel(() => ({ text: 'I am Mimi.' }), { apiKey: 'sk-right' }));
  const board = await keep(startVirtualBoard({ ...inClassroom, paced: true }));
  const { page } = await launch();
  const waitedMs = await walkWizard(page, { folder, serial: board.serial, modelUrl: model.url });
  console.log(`Waited ${(waitedMs / 1000).toFixed(1)} s (simulated board).`);
  expect(waitedMs).toBeLessThan(90_000);
});
