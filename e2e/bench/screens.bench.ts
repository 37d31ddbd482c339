import { percentile, untilQuiet } from './harness.ts';
import { openWindow } from './live-fleet.ts';
import { SIZES, startLivedInFleet } from './lived-in/fleet.ts';
import { SCREENS } from './screens/screens.ts';
import { requireEveryScreen, timeScreen } from './screens/time.ts';
import { reportTable, type Timing } from './table.ts';

const WALKS = 3;
const AT_MOST_MS = 200;

/** In a new window, so that each screen is opened for the first time and has its code to load. */
async function walk(dataFolder: string): Promise<number[]> {
  const { app, page } = await openWindow(dataFolder);
  const times: number[] = [];
  for (const screen of SCREENS) times.push(await timeScreen(page, screen));
  await requireEveryScreen(
    page,
    SCREENS.map(({ name }) => name),
  );
  await page.evaluate('localStorage.clear()');
  await app.close();
  return times;
}

async function measure(count: number): Promise<Timing[]> {
  const fleet = await startLivedInFleet(count);
  const walks: number[][] = [];
  while (walks.length < WALKS) {
    await untilQuiet(fleet.engine);
    walks.push(await walk(fleet.dataFolder));
  }
  await fleet.engine.stop();
  await fleet.close();
  return SCREENS.map(({ name, atMostMs = AT_MOST_MS }, index) => {
    const times = walks.map((each) => each[index] ?? NaN);
    return { name, ms: percentile(times, 0.5), atMostMs };
  });
}

await reportTable('Screen', SIZES, measure);
