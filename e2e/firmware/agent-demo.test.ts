import { expect, onTestFinished, test } from 'vitest';
import { startDemoModel } from '../../app/simulator/demo-model/server.ts';
import { startAgent } from '../support/agent.ts';

test('the demo model remembers a fact and sets a pin, with no key', async () => {
  const demo = await startDemoModel();
  onTestFinished(() => demo.close());
  const { board, client, say } = await startAgent(undefined, { settings: { 'llm.baseUrl': demo.url } });

  const { outcome, streamed, tools } = await say('Remember that my cat is called 咪咪, and set pin 4 high.');

  expect(tools.map(({ name }) => name)).toEqual(['write_file', 'gpio_write']);
  expect(outcome).toMatchObject({ type: 'done', reply: streamed });
  expect(streamed).toContain('Scripted');
  expect(board.files.text('memory/MEMORY.md')).toMatch(/^# Memory[^]*\n- my cat is called 咪咪\n$/);
  expect(board.pins.read(4)).toEqual({ mode: 'output', level: 1 });
  expect((await say('What do you remember?')).streamed).toContain('- my cat is called 咪咪');

  const marks = () =>
    client.notifications('telemetry').flatMap(({ samples }) => samples.flatMap(({ mark }) => mark ?? []));
  await expect.poll(marks).toEqual(['turn-start', 'turn-end', 'turn-start', 'turn-end']);
  const logged = JSON.stringify(board.logs());
  expect(logged).toMatch(/Turn started \(app\).*Tool write_file: ok.*Tool gpio_write: ok.*Turn done/);
  expect(logged).not.toContain('咪咪');
});
