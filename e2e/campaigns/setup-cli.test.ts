import { expect, test } from 'vitest';
import { useCli } from '../cli/cli.ts';
import { startModel } from '../stand-ins/model.ts';

const cli = useCli();

test('a class is set up, examined, exported and handed on from the command line', async () => {
  const model = await startModel();
  await cli.serve();
  const [blank] = (await cli.sim(1, '--blank')).boards;
  const [stock] = (await cli.sim(1, '--stock')).boards;
  await cli.json(
    'profile',
    'save',
    'class',
    'wifi.ssid=Lab',
    `llm.baseUrl=${model.url}`,
    'llm.model=stand-in',
  );
  const roster = cli.write('class.csv', 'name,tags,profile\nAda,3b,class\nBo,3b,class\n');
  expect((await cli.failing(1, 'setup', roster, blank.serial)).error.message).toContain('sim image');
  await cli.json('sim', 'image', '1.0.0', '--release', '--out', 'build');

  const both = ['setup', roster, stock.serial, blank.serial, '--firmware', 'build'];
  expect((await cli.failing(2, ...both)).error.message).toContain('has stock MimiClaw');
  expect(await cli.json(...both, '--yes')).toMatchObject([
    { name: 'Ada', id: blank.id, result: 'set-up', problem: null },
    { name: 'Bo', id: stock.id, result: 'set-up', problem: null },
  ]);
  expect(await cli.json('doctor', 'tag:3b')).toMatchObject([{ ok: true }, { ok: true }]);
  expect(await cli.json('models', 'Ada')).toContain('stand-in');
  await cli.json('blink', 'Ada');

  await cli.json('config', 'Bo', 'llm.model=stand-out');
  expect(await cli.failing(1, 'doctor', 'Bo')).toMatchObject([{ firstFailure: { cause: 'unknown-model' } }]);
  expect(await cli.json('profile', 'apply', 'class', '--yes')).toMatchObject([
    { boardId: stock.id, state: 'applied' },
  ]);
  expect((await cli.run('roster', 'Ada')).stdout).toContain('"Ada","3b","class"');

  await cli.json('forget', 'Ada');
  await cli.failing(2, 'reset', 'Bo');
  await cli.json('reset', 'Bo', '--yes');
  expect(await cli.json('archive')).toMatchObject([{ name: 'Bo' }, { name: 'Ada' }]);
});
