import { equal, holds } from '../check.ts';
import { type Case, lastLogSeq, type Rig } from '../rig.ts';

/** What the host logs of the turn in which `act` runs. */
async function loggedAfter(rig: Rig, act: () => void): Promise<string[]> {
  const last = lastLogSeq(rig.host.log);
  act();
  await rig.sleep(0);
  return rig.host.log
    .read(last, 50)
    .flatMap(({ level, tag, text }) => (tag === 'script' ? [`${level} ${text}`] : []));
}

async function failLater(reason: unknown): Promise<void> {
  await Promise.resolve();
  throw reason;
}

export const rejectionCases: Case[] = [
  {
    name: 'an unhandled rejection is logged once, with its stack, and the script goes on',
    needs: 'seesRejections',
    async run(rig) {
      const [line = '', ...others] = await loggedAfter(
        rig,
        () => void failLater(new TypeError('100%s 你好')),
      );
      holds(
        /^E Unhandled rejection: TypeError: 100%s 你好 .*\bat .*bundle\.js:\d+:\d+/s.test(line),
        `the line has the error and its stack, unlike "${line}"`,
      );
      equal(others, []);
      await rig.next('log');
      equal(await loggedAfter(rig, () => undefined), []);
    },
  },
  {
    name: 'a rejection that is handled later in its turn is not logged',
    needs: 'seesRejections',
    async run(rig) {
      const lines = await loggedAfter(rig, () => {
        const handled = Array.from({ length: 100 }, () => Promise.reject(new Error('handled')));
        void failLater('first');
        void failLater(null).catch(() => Promise.allSettled(handled));
        void failLater('second');
      });
      equal(lines, ['E Unhandled rejection: first ', 'E Unhandled rejection: second ']);
    },
  },
  {
    name: 'a rejection is logged whatever its reason',
    needs: 'seesRejections',
    async run(rig) {
      const reasons: unknown[] = [undefined, null, 7, Symbol(), Object.create(null), Promise.resolve()];
      const lines = await loggedAfter(rig, () => reasons.forEach((reason) => void failLater(reason)));
      equal(lines.length, reasons.length);
    },
  },
];
