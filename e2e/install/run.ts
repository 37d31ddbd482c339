// `npm run test:install [-- WRAPPER…]`: installs the product in each way, into a temporary folder, and tests what
// was installed. The installs use the npm registry. The product runs under WRAPPER, such as `xvfb-run -a`.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { checkOut, installDeb, installWithNpm, npmPack, ROOT, succeed } from './installers.ts';

const wrapper = process.argv.slice(2);
const oldNode = process.env.MIMIFLEET_OLD_NODE;
assert(oldNode, 'MIMIFLEET_OLD_NODE must name a Node older than 20, which has its npm beside it.');
assert(process.platform === 'linux', 'These tests need Linux, with dpkg.');

const folder = mkdtempSync(join(tmpdir(), 'mimifleet-install-'));
process.on('exit', () => rmSync(folder, { recursive: true, force: true, maxRetries: 5 }));

function test(what: string, variables: Record<string, string>, ...commands: string[]) {
  console.log(`\n${what}`);
  for (const command of commands) {
    const [program, ...args] = [...wrapper, ...command.split(' ')];
    const env = { ...process.env, ...variables };
    if (spawnSync(program, args, { cwd: ROOT, env, stdio: 'inherit' }).status !== 0) process.exitCode = 1;
  }
}

/** npm 12 takes nothing from git without it. */
const ALLOW_GIT = '--allow-git=root';

async function refusesOldNode(tarball: string, gitUrl: string) {
  const old = dirname(oldNode!);
  const tooOld = /Mimi Fleet needs Node 24 or later, and this is Node \d/;
  const packed = await installWithNpm(join(folder, 'old-pack'), [tarball], old);
  assert.equal(packed.status, 0, packed.output);
  assert.match(packed.output, /'mimifleet@.*\n.*required: \{ node: '>=24' \}/);
  const ran = spawnSync(oldNode!, [packed.command, 'list'], { encoding: 'utf8' });
  const cloned = await installWithNpm(join(folder, 'old-git'), ['--install-links', ALLOW_GIT, gitUrl], old);
  for (const { status, output } of [{ status: ran.status, output: ran.stderr }, cloned]) {
    assert.equal(status, 1, output);
    assert.match(output, tooOld);
    assert.doesNotMatch(output, /\n.*\s{4}at /);
  }
}

console.log('Installing…');
const { checkout, gitUrl } = await checkOut(folder);
const tarball = await npmPack(checkout);
const [deb, packed, cloned] = await Promise.all([
  installDeb(checkout, join(folder, 'system')),
  installWithNpm(join(folder, 'pack'), [tarball]).then(succeed),
  installWithNpm(join(folder, 'git'), ['--install-links', ALLOW_GIT, gitUrl]).then(succeed),
  refusesOldNode(tarball, gitUrl),
  installWithNpm(join(folder, 'linked'), [ALLOW_GIT, gitUrl]).then(({ output }) =>
    assert.match(output, /add --install-links/),
  ),
]);
// Nothing that was installed may lean on it.
rmSync(checkout, { recursive: true });

const COMMAND = 'vitest run --project installed --reporter verbose';
const WINDOW = 'playwright test main-job';
test(
  'From the .deb',
  { MIMIFLEET_TEST_COMMAND: deb.command, MIMIFLEET_TEST_APP: deb.app, MIMIFLEET_TEST_DEB: deb.file },
  COMMAND,
  `${WINDOW} first-run e2e/install`,
);
test('From npm pack', { MIMIFLEET_TEST_COMMAND: packed.command }, `${COMMAND} command shipped`, WINDOW);
test('From a git URL', { MIMIFLEET_TEST_COMMAND: cloned.command }, `${COMMAND} command`);
