import { BESIDE_ENGINE, type Case, FROM_NO_ENGINE, NOT_TIMED, WITH_SPARES_OFF } from './commands/cases.ts';
import { requireEveryCommand } from './commands/coverage.ts';
import { prepareProps } from './commands/props.ts';
import { timeCase } from './commands/time.ts';
import { untilNoEngine, untilQuiet } from './harness.ts';
import { SIZES, startLivedInFleet } from './lived-in/fleet.ts';
import { reportTable, type Timing } from './table.ts';

async function measure(count: number): Promise<Timing[]> {
  const fleet = await startLivedInFleet(count);
  const props = await prepareProps(fleet);
  const timings: Timing[] = [];
  const timeBesideEngine = async (cases: Case[]): Promise<void> => {
    for (const each of cases) {
      timings.push(await timeCase(each, props, fleet.dataFolder));
      // Every board announces what it was sent, which must not count against the next command.
      if (each.line.includes(' send ')) await untilQuiet(fleet.engine);
    }
  };
  await untilQuiet(fleet.engine);
  await timeBesideEngine(BESIDE_ENGINE);
  props.close();
  await timeBesideEngine(WITH_SPARES_OFF);
  await fleet.engine.stop();
  for (const each of FROM_NO_ENGINE) {
    const timing = await timeCase(each, props, fleet.dataFolder);
    timings.push({ ...timing, name: `${timing.name}, no engine` });
    await untilNoEngine(fleet.dataFolder);
  }
  await fleet.close();
  return timings;
}

requireEveryCommand(
  [...BESIDE_ENGINE, ...WITH_SPARES_OFF, ...FROM_NO_ENGINE].map(({ line }) => line),
  NOT_TIMED,
);
await reportTable('Command', SIZES, measure);
