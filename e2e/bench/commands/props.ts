import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT, scratchFolder, startSim } from '../harness.ts';
import { MEMORY_PATH } from '../lived-in/files.ts';
import type { LivedInFleet } from '../lived-in/fleet.ts';

export interface Props {
  /** What each word in capitals stands for in a command. */
  words: Record<string, string | undefined>;
  close(): void;
}

/** The files and spare boards that the commands work on. */
export async function prepareProps({ boards, dump }: Pick<LivedInFleet, 'boards' | 'dump'>): Promise<Props> {
  const folder = scratchFolder();
  const written = (name: string, text: string): string => {
    writeFileSync(join(folder, name), text);
    return join(folder, name);
  };
  const [blank, stock] = await Promise.all([
    startSim(1, '--blank', '--light'),
    startSim(1, '--stock', '--light'),
  ]);
  const hour = new Date().getHours();
  return {
    words: {
      A: boards[0]?.id,
      B: boards[1]?.id,
      C: boards[2]?.id,
      BLANK: blank.boards[0]?.serial,
      STOCK: stock.boards[0]?.serial,
      OLD: stock.boards[0]?.id,
      MEMORY: MEMORY_PATH,
      DUMP: dump,
      MAP: join(ROOT, 'out/firmware/bundle.js.map'),
      FILE: written('care.md', '# Care\n\nWater the plants on Fridays.\n'),
      ROSTER: written('roster.csv', 'name,wifi.ssid,wifi.password\nspare,home,a long password\n'),
      FOLDER: join(folder, 'export'),
      BUILD: join(folder, 'build'),
      BAD: join(folder, 'bad.bin'),
      TODAY: new Date().toISOString(),
      LATER: `${(hour + 2) % 24}-${(hour + 3) % 24}`,
    },
    close: () => [blank, stock].forEach((sim) => sim.stop()),
  };
}
