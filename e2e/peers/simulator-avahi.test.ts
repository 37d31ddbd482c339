import { spawnSync } from 'node:child_process';
import { expect, test } from 'vitest';

const ADDRESS = '192.168.77.1';
const FLEET = JSON.stringify(new URL('../../app/simulator/fleet.ts', import.meta.url));

/** Avahi starts after the announcements, so it has to ask. The second browse follows the goodbyes. */
const STEPS = `
  import { execFile } from 'node:child_process';
  import { setTimeout as sleep } from 'node:timers/promises';
  import { promisify } from 'node:util';
  import { startVirtualFleet } from ${FLEET};
  const run = promisify(execFile);
  async function browseUntil(count) {
    for (let attempt = 0; ; attempt++) {
      const { stdout } = await run('avahi-browse', ['-rtp', '_mimiclaw._tcp']);
      const lines = stdout.split('\\n').filter((line) => line.startsWith(count ? '=' : '+'));
      if (lines.length === count || attempt === 20) return lines;
      await sleep(250);
    }
  }
  const fleet = await startVirtualFleet({ count: 3, light: true, interfaceAddress: '${ADDRESS}' });
  await sleep(1200);
  await run('avahi-daemon', ['--daemonize', '--no-chroot', '--no-drop-root', '--no-rlimits']);
  const found = await browseUntil(3);
  await fleet.close();
  console.log(JSON.stringify({ boards: fleet.boards, found, left: await browseUntil(0) }));`;

// A network, /run and process tree of its own: nothing leaves, and the daemons end with the shell.
const SET_UP = `
  for program in ip dbus-daemon avahi-daemon avahi-browse; do
    command -v $program >/dev/null || { echo "$program is missing: install iproute2, dbus, avahi-daemon and avahi-utils." >&2; exit 1; }
  done
  mount -t tmpfs none /run
  mkdir /run/dbus
  ip link add lan type veth peer name far
  ip link set far addrgenmode none
  ip link set lan addrgenmode none
  ip address add ${ADDRESS}/24 dev lan
  ip link set lo up; ip link set far up; ip link set lan up
  ip route add 224.0.0.0/4 dev lan
  dbus-daemon --system --fork
  "$0" --input-type=module -e "$1"`;

test('Avahi finds and resolves each board, and drops it after a clean stop', () => {
  const namespaces = ['--net', '--mount', '--pid', '--fork', '--kill-child', '--mount-proc'];
  const { status, stdout, stderr } = spawnSync(
    'unshare',
    [...namespaces, 'bash', '-ec', SET_UP, process.execPath, STEPS],
    {
      encoding: 'utf8',
      env: { ...process.env, PATH: `${process.env.PATH}:/usr/sbin:/sbin` },
      timeout: 55_000,
    },
  );
  expect(status, stderr).toBe(0);
  const { boards, found, left } = JSON.parse(stdout);
  expect(found).toHaveLength(3);
  for (const { id, port } of boards) {
    expect(found).toContainEqual(
      expect.stringMatching(`;mimiclaw-${id}.local;${ADDRESS};${port};.*"id=${id}"`),
    );
  }
  expect(left).toEqual([]);
});
