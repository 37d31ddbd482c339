import { setTimeout as sleep } from 'node:timers/promises';
import { startVirtualFleet } from '../../app/simulator/fleet.ts';
import { percentile, scratchFolder, startMeasuredEngine } from './harness.ts';
import { adoptAll, goTo, logAtRate, newestLineId, openWindow } from './live-fleet.ts';
import { report } from './report.ts';

const MINUTES = 10;
const READINGS_PER_MINUTE = 6;
/** Caches are still filling before this. */
const SETTLED_MINUTE = 2;
const MOST_GROWTH_PERCENT = 10;

/** Logs for ten minutes with the fleet's log open. Both sizes run at once, each with its own engine and window. */
async function prepare(count: number): Promise<() => Promise<() => void>> {
  const data = scratchFolder();
  const fleet = await startVirtualFleet({ count, light: true, pairable: true, mdns: false });
  const engine = await startMeasuredEngine(data);
  await adoptAll(engine.client, fleet.boards);
  const { app, page } = await openWindow(data);
  await goTo(page, 'Logs');

  return async () => {
    const firstId = await newestLineId(engine.client);
    const logging = logAtRate(fleet.boards, 2 * count, MINUTES * 60);
    const readings = { engine: [] as number[], window: [] as number[] };
    const start = performance.now();
    for (let reading = 1; reading <= MINUTES * READINGS_PER_MINUTE; reading++) {
      await sleep(start + (reading * 60_000) / READINGS_PER_MINUTE - performance.now());
      const processes = await app.evaluate((electron) => electron.app.getAppMetrics());
      readings.window.push(
        (processes.find(({ type }) => type === 'Tab')?.memory.workingSetSize ?? NaN) / 1000,
      );
      readings.engine.push((await engine.usage()).residentBytes / 1e6);
    }
    const written = await logging;
    await sleep(3000);
    const stored = (await newestLineId(engine.client)) - firstId;
    await app.close();
    await engine.stop();
    await fleet.close();

    return () => {
      report({
        name: `${count} boards: lines stored in ${MINUTES} minutes`,
        value: stored,
        unit: '',
        atLeast: written,
      });
      for (const [name, megabytes] of Object.entries(readings)) {
        const early = percentile(
          megabytes.slice(SETTLED_MINUTE * READINGS_PER_MINUTE, (SETTLED_MINUTE + 2) * READINGS_PER_MINUTE),
          0.5,
        );
        const late = percentile(megabytes.slice(-2 * READINGS_PER_MINUTE), 0.5);
        report({ name: `${count} boards: ${name}'s memory, minutes 3 and 4`, value: early, unit: 'MB' });
        report({ name: `${count} boards: ${name}'s memory, minutes 9 and 10`, value: late, unit: 'MB' });
        report({
          name: `${count} boards: ${name}'s growth`,
          value: (late / early - 1) * 100,
          unit: '%',
          atMost: MOST_GROWTH_PERCENT,
        });
      }
    };
  };
}

const soaks = [await prepare(1000), await prepare(100)];
for (const print of await Promise.all(soaks.map((soak) => soak()))) print();
