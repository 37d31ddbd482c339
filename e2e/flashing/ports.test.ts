import { expect, test } from 'vitest';
import { place } from '../../app/engine/flashing/placement.ts';
import { assembleImage } from '../../app/engine/flashing/image.ts';
import { STOCK_PARTITIONS } from '../../app/formats/partition-table.ts';
import { startBoard } from '../support/board.ts';
import { startApp } from '../support/engine.ts';
import { flashOne, releaseOf, smallApp } from '../support/flashing.ts';
import { createHub } from '../support/usb.ts';

test('a board that needs a reset is given one, and is followed when it returns under a new name', async () => {
  const [hub, board] = [createHub(), await startBoard({ light: true, blank: true })];
  const signals: string[] = [];
  let packets = 0;
  // Like a real chip, this one is deaf to the loader's frames until it has been reset into it.
  const open = async (listed) => {
    const port = await hub.system.open(listed);
    const { write } = port;
    let listening = signals.at(-2) === '01' && !signals.slice(-4).includes('10');
    return Object.assign(port, {
      hasSignals: true,
      async setSignals({ dtr, rts }) {
        signals.push(`${Number(dtr)}${Number(rts)}`);
        listening ||= signals.slice(-4).join(' ') === '10 11 01 00';
      },
      async write(bytes) {
        if (!listening) return;
        if (bytes.length > 10_000 && ++packets === 2) {
          await hub.unplug('/dev/ttyACM0');
          hub.plug('/dev/ttyACM1', board);
        }
        return write(bytes);
      },
    });
  };
  hub.plug('/dev/ttyACM0', board);
  const app = await startApp({ portSystem: { ...hub.system, open } });

  expect(await flashOne(app, '/dev/ttyACM0', releaseOf(smallApp('2.0.0')))).toMatchObject({
    result: 'flashed',
    booted: true,
  });
  expect([...new Set(hub.opened)]).toEqual(['/dev/ttyACM0', '/dev/ttyACM1']);
  expect(signals.join(' ')).toMatch(/^(00 10 11 01 00 ){2,}01 00$/);
});

test('an image for virtual boards is never placed on a real one', () => {
  const image = assembleImage([{ name: 'app.bin', bytes: smallApp('2.0.0') }]);
  const layout = { hasTable: true, partitions: STOCK_PARTITIONS, apps: [] };
  expect(() => place(image, layout, 'f412fa000001', true)).toThrow('for virtual boards');
  expect(place(image, layout, '0212fa000001', true).parts[0].offset).toBe(0x20000);
});
