import { execFile } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { tempFolder } from '../support/temp-folder.ts';

/** Runs a script beside Avahi, which needs root. Whatever it starts ends with it. Gives the files that it wrote. */
async function besideAvahi(script: string) {
  const cwd = tempFolder();
  const env = {
    ...process.env,
    NODE: process.execPath,
    CLI: join(import.meta.dirname, '../../bin/mimifleet.js'),
  };
  const prelude = 'set -e; mimifleet() { "$NODE" "$CLI" --json --data data "$@"; }';
  const network = join(import.meta.dirname, 'avahi-network.sh');
  await promisify(execFile)(network, ['bash', '-c', `${prelude}\n${script}`], { cwd, env, timeout: 50_000 });
  return (name: string) => readFileSync(join(cwd, name), 'utf8');
}

test('Avahi sees our boards, with their address, port and text, and drops them after a clean stop', async () => {
  const read = await besideAvahi(`
    "$NODE" "$CLI" --json --interface 10.77.0.1 sim --light --count 3 >boards &
    until [ "$(cat boards | wc -l)" = 3 ]; do sleep 0.1; done
    until [ "$(avahi-browse -rtp _mimiclaw._tcp | tee browsed | grep -c ^=)" = 3 ]; do sleep 0.2; done
    kill $!
    until [ -z "$(avahi-browse -tp _mimiclaw._tcp)" ]; do sleep 0.2; done`);
  const resolved = read('browsed').split('\n');
  const boards = read('boards').trim().split('\n');
  expect(boards).toHaveLength(3);
  for (const { id, port } of boards.map((line) => JSON.parse(line))) {
    expect(resolved).toContainEqual(expect.stringMatching(`^=;lan0;.*;10\\.77\\.0\\.1;${port};.*"id=${id}"`));
  }
});

test("we see a service that Avahi publishes, on the computer's own choice of interfaces", async () => {
  const read = await besideAvahi(`
    "$NODE" -e 'net.createServer((socket) => socket.end()).listen(18790, () => console.log("up"))' >listener &
    avahi-publish -s "Desk board" _mimiclaw._tcp 18790 id=a4cf12345678 version=4.5.6 2>published &
    until grep -q Established published && grep -q up listener; do sleep 0.1; done
    mimifleet list >listed`);
  expect(JSON.parse(read('listed'))).toMatchObject([
    { id: 'a4cf12345678', status: 'unpaired', version: '4.5.6', address: '10.77.0.1:18790' },
  ]);
});
