import { readAddress } from '../../app/engine/process/engine-address.ts';
import { BESIDE_ENGINE, FROM_NO_ENGINE, NOT_TIMED, WITH_SPARES_OFF } from './commands/cases.ts';
import { requireEveryCommand } from './commands/coverage.ts';
import { prepareProps } from './commands/props.ts';
import { timeCase } from './commands/time.ts';
import { until } from './harness.ts';
import { SIZES, startLivedInFleet } from './lived-in/fleet.ts';
import { reportTable, type Timing } from './table.ts';

async function measure(count: number): Promise<Timing[]> {
  const fleet = await startLivedInFleet(count);
  const props = await prepareProps(fleet);
  const timings: Timing[] = [];
  for (const each of BESIDE_ENGINE) timings.push(await timeCase(each, props, fleet.dataFolder));
  props.close();
  for (const each of WITH_SPARES_OFF) timings.push(await timeCase(each, props, fleet.dataFolder));
  await fleet.engine.stop();
  for (const each of FROM_NO_ENGINE) {
    const timing = await timeCase(each, props, fleet.dataFolder);
    timings.push({ ...timing, name: `${timing.name}, no engine` });
    await until(() => readAddress(fleet.dataFolder) === null);
  }
  await fleet.close();
  return timings;
}

requireEveryCommand(
  [...BESIDE_ENGINE, ...WITH_SPARES_OFF, ...FROM_NO_ENGINE].map(({ line }) => line),
  NOT_TIMED,
);
const bySize = new Map<number, Timing[]>();
for (const count of SIZES) bySize.set(count, await measure(count));
reportTable('Command', bySize);
