import { expect, onTestFinished, test } from 'vitest';
import { PARAMS } from '../../app/api/methods.ts';
import { rescueEngine } from '../../app/engine/app-data/rescue.ts';
import { type Engine, startEngine } from '../../app/engine/engine.ts';
import { channelPair, connectLocally } from '../../app/engine/calls/local-client.ts';
import { runSwitchboard } from '../../app/engine/serve/switchboard.ts';
import { createClient } from '../../app/api/client.ts';
import { tempFolder } from '../support/temp-folder.ts';

const INHERITED = Object.getOwnPropertyNames(Object.prototype);
const NO_OBJECTS = [undefined, null, 'text', 7, true, []];
/** No parameter takes any of these. */
const MISFITS = [[[{ deep: [null] }]], { a: { b: [{}] } }];

async function start(): Promise<Engine> {
  const engine = await startEngine({ dataFolder: tempFolder(), interfaces: [] });
  onTestFinished(() => engine.stop());
  return engine;
}

function pipe() {
  const ends = channelPair();
  onTestFinished(() => ends[0].close());
  return ends;
}

/** As a page reaches the engine, which is also the way to the methods of the window's host. */
function throughSwitchboard(engine: Engine) {
  const [page, host] = pipe();
  const startDemoFleet = () => Promise.reject(new Error('The demo was started.'));
  void runSwitchboard(host, { connect: async () => connectLocally(engine), startDemoFleet });
  return page;
}

const refusalOf = (calling: Promise<unknown>) =>
  calling.then(
    () => 'answered',
    ({ code, message }) => `${code}: ${message}`,
  );

test('every method refuses what is no object, and each of its fields what does not fit it', async () => {
  const client = createClient(throughSwitchboard(await start()));
  expect(Object.keys(PARAMS).length).toBeGreaterThan(100);
  for (const [method, schema] of Object.entries(PARAMS)) {
    const refusal = (params) => refusalOf(client.call(method as never, params));
    for (const params of NO_OBJECTS) expect(await refusal(params), method).toContain(`usage: ${method}: `);
    for (const field of Object.keys(schema.shape)) {
      for (const misfit of MISFITS)
        expect(await refusal({ [field]: misfit }), method).toMatch(
          new RegExp(`^usage: .*→ at ${field}\\b`, 's'),
        );
    }
  }
});

test('a name that every object inherits is no method, be the engine running or unable to start', async () => {
  const cause = new Error('It did not start.');
  const running = createClient(throughSwitchboard(await start()));
  const refusing = connectLocally(rescueEngine(cause, { dataFolder: tempFolder() }));
  onTestFinished(() => refusing.close());
  for (const name of [...INHERITED, 'then', '', 'fleet', 'data.constructor']) {
    expect(await refusalOf(running.call(name as never, {}))).toBe(`usage: The engine has no method ${name}.`);
    await expect(refusing.call(name as never, {})).rejects.toThrow(cause.message);
  }
  for (const name of [null, 7, ['fleet.list'], { toString: null }])
    expect(await refusalOf(running.call(name as never, {}))).toBe('usage: A call has to name its method.');
  expect(await refusalOf(refusing.call('data.upload', { offset: -1, data: '' }))).toMatch(
    /^usage: data.upload/,
  );
});

test('a message that is no call closes its own channel, and harms no other client', async () => {
  const engine = await start();
  const requests = [...INHERITED, { toString: null }].map((m) => ({ t: 'q', i: '1', m, a: ['call', null] }));
  const misshapen = [
    null,
    7,
    'text',
    [],
    {},
    { t: 'q', m: 'call', a: 7 },
    { t: 'q', m: 'call', a: [], i: {} },
  ];
  for (const text of ['', '{', ...[...requests, ...misshapen].map((message) => JSON.stringify(message))]) {
    const [near, far] = pipe();
    engine.accept(far);
    const outcome = new Promise((resolve) => {
      near.onMessage(resolve);
      near.onClose(() => resolve('closed'));
    });
    near.send(text);
    expect(await outcome, text).toBe('closed');
  }
  const client = connectLocally(engine);
  onTestFinished(() => client.close());
  expect(await client.call('fleet.list', {})).toEqual([]);
});
