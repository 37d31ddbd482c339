import { type Case, lastLogSeq } from '../rig.ts';
import { equal, fails, holds } from '../check.ts';

const MB = 1024 * 1024;

export const systemCases: Case[] = [
  {
    name: 'boot report names the board and its image',
    run({ host }) {
      const { id, version, imageSha256, onTrial, storage } = host.system.boot();
      holds(/^[0-9a-f]{12}$/.test(id), `${id} is a MAC`);
      holds(/^[0-9a-f]{64}$/.test(imageSha256), `${imageSha256} is a digest`);
      holds(version !== '', 'there is a version');
      equal([typeof onTrial, storage], ['boolean', 'ready']);
    },
  },
  {
    name: 'random bytes differ from call to call',
    run({ host }) {
      const [first, second] = [host.system.random(32), host.system.random(32)];
      equal([first.length, host.system.random(0).length], [32, 0]);
      holds(first.join() !== second.join(), 'two draws differ');
    },
  },
  {
    name: 'heap figures agree with each other',
    run({ host }) {
      const heap = host.system.heap();
      for (const kind of ['internal', 'psram'] as const) {
        const free = heap[`${kind}Free`];
        holds(
          free > 0 && heap[`${kind}Lowest`] <= free && heap[`${kind}Largest`] <= free,
          `${kind} figures agree`,
        );
      }
    },
  },
  {
    name: 'heap figures follow what the script holds',
    needs: 'cappedHeap',
    run({ host }) {
      const before = host.system.heap().psramFree;
      const held = [new Uint8Array(MB).fill(1)];
      const during = host.system.heap().psramFree;
      held.pop();
      const after = host.system.heap();
      holds(
        before - during > 0.9 * MB && before - during < 1.1 * MB,
        `1 MB is taken, not ${before - during}`,
      );
      holds(after.psramFree - during > 0.9 * MB, 'it is given back');
      holds(after.psramLowest < during + 0.1 * MB, 'the lowest figure remembers it');
    },
  },
  {
    name: 'the heap is capped near 4 MB, and running out can be caught',
    needs: 'cappedHeap',
    run() {
      const held = [];
      try {
        while (held.length < 24) held.push(new Uint8Array(MB / 4));
      } catch {
        // The count tells whether this came in time.
      }
      holds(held.length >= 10 && held.length <= 17, `about 4 MB fit, not ${held.length / 4}`);
    },
  },
  {
    name: 'the stack holds 50 calls, and overflow can be caught',
    run() {
      let depth = 0;
      const descend = (): number => ++depth + descend();
      try {
        descend();
      } catch (error) {
        holds(error instanceof Error && depth >= 50, `overflow comes after 50 calls, not ${depth}`);
      }
    },
  },
  {
    name: 'iterating over a string ends',
    run() {
      // QuickJS gets this wrong on Xtensa when it is built with strict aliasing.
      const letters = [];
      for (const letter of 'a😀c') if (letters.push(letter) > 3) break;
      equal(letters, ['a', '😀', 'c']);
    },
  },
  {
    name: 'a timer fires once, never early, and replaces the one before',
    async run(rig) {
      const { system, timer } = rig.host;
      const start = system.uptimeMs();
      timer.wakeAfter(10);
      await rig.sleep(120);
      holds(system.uptimeMs() - start >= 119, 'the earlier request was dropped');
      const again = system.uptimeMs();
      await rig.sleep(150);
      holds(system.uptimeMs() - again >= 149, 'no stray timer event came');
    },
  },
  {
    name: 'the clock can be set, and runs on',
    async run(rig) {
      const { clock, system } = rig.host;
      const [was, start] = [clock.now(), system.uptimeMs()];
      const target = Date.UTC(2040, 0, 1);
      clock.set(target);
      await rig.sleep(30);
      const passed = clock.now() - target;
      if (was > 0) clock.set(was + system.uptimeMs() - start);
      holds(passed >= 20 && passed < 30_000, `about 30 ms passed, not ${passed}`);
    },
  },
  {
    name: 'the log ring numbers its lines, and drops the oldest',
    run({ host: { log } }) {
      const ours = (after: number, limit: number): string[] =>
        log.read(after, limit).flatMap(({ level, tag, text }) => (tag === 'suite' ? [level + text] : []));
      const last = lastLogSeq(log);
      log.write('W', 'suite', '你好 😀 100%s');
      log.write('I', 'suite', 'second');
      equal(ours(last, 50), ['W你好 😀 100%s', 'Isecond']);
      equal(
        log.read(last, 1).map(({ seq }) => seq),
        [last + 1],
      );
      for (let count = 0; count < 2000 && log.read(last, 1)[0]?.seq === last + 1; count++)
        log.write('D', 'suite', 'filler');
      holds((log.read(0, 1)[0]?.seq ?? 0) > last + 1, 'old lines give way');
    },
  },
  {
    name: 'USB, flash and PSRAM pins are refused',
    run({ host }) {
      // Only reads are tried: a host that wrongly obeyed a write here would hang the board.
      for (const pin of [19, 20, 22, 26, 32, 35, 49, -1]) fails('invalid', () => host.gpio.read(pin));
    },
  },
  {
    name: 'a pin keeps its level when read, until released',
    needs: 'pin',
    run({ host: { gpio }, parameters: { pin = 0 } }) {
      for (const level of [1, 0] as const) {
        gpio.drive(pin, level);
        gpio.read(pin);
        equal(gpio.read(pin), { mode: 'output', level });
      }
      gpio.release(pin, 'none');
      equal(gpio.read(pin).mode, 'input');
    },
  },
  {
    name: 'an open input follows its pull',
    needs: 'pin',
    run({ host: { gpio }, parameters: { pin = 0 } }) {
      for (const [pull, level] of [
        ['up', 1],
        ['down', 0],
      ] as const) {
        gpio.release(pin, pull);
        equal(gpio.read(pin), { mode: 'input', level });
      }
      gpio.release(pin, 'none');
    },
  },
  {
    name: 'an LED that was lit leaves its pin undriven',
    needs: 'pin',
    run({ host: { gpio }, parameters: { pin = 0 } }) {
      gpio.light(pin, true);
      equal(gpio.read(pin), { mode: 'output', level: 1 });
      gpio.light(pin, false);
      holds(gpio.read(pin).mode !== 'output', 'the pin is no output');
    },
  },
  {
    name: 'the network has an address, and a scan ends',
    async run(rig) {
      const { network } = rig.host;
      if (!network.status().connected) await rig.next('network-up');
      holds(/^[1-9]\d*(\.\d+){3}$/.test(network.status().address), 'there is an address');
      network.scan();
      const { accessPoints } = await rig.next('network-scan');
      holds(
        accessPoints.every(({ rssi, channel }) => rssi < 0 && channel > 0),
        'each network has a signal',
      );
    },
  },
];
