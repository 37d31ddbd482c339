import type { Command } from 'commander';
import type { Inspection } from '../../api/records.ts';
import { readLocalFile } from '../local-file.ts';
import { answer } from '../session.ts';
import { formatSize, oneLine, table } from '../text.ts';
import { describeFiles } from './files.ts';

const KINDS: Record<Inspection['kind'], string> = {
  app: 'app image',
  flash: 'flash dump or merged image',
  'partition-table': 'partition table',
  spiffs: 'SPIFFS file system',
  nvs: 'NVS settings',
  otadata: 'boot selection (otadata)',
  blank: 'erased flash',
  unknown: 'not recognised',
};

export function addInspect(program: Command): void {
  const command = program
    .command('inspect')
    .summary('Say what an image, partition or dump is')
    .description(
      'Say what an image, partition or dump is, and what in it is damaged. Values of settings are not shown.',
    )
    .argument('<file>', 'gzipped or not')
    .action(async (path: string) => {
      const { inspectFile } = await import('../../engine/images/inspect.ts');
      const inspection = inspectFile(await readLocalFile(path));
      answer(command, inspection, describeInspection(inspection));
    });
}

function describeInspection(found: Inspection): string[] {
  const facts: [string, string | null][] = [
    ['Kind', KINDS[found.kind]],
    ['Valid', found.valid ? 'yes' : 'no'],
    ['Chip', found.chip],
    ['Project', found.project],
    ['Version', found.version],
    ['Update', found.kind === 'app' ? (found.updateRefusal ?? 'can be sent over the air') : null],
    ...found.problems.map((problem): [string, string] => ['Problem', problem]),
  ];
  const partitions = found.partitions.map(({ name, offset, size }) => [
    name,
    `0x${offset.toString(16)}`,
    formatSize(size),
  ]);
  const sections = [
    table([['PARTITION', 'OFFSET', 'SIZE'], ...partitions], [1, 2]),
    ['SETTING', ...found.settingKeys.map(oneLine)],
    describeFiles(found.files),
  ];
  return [
    ...table(facts.flatMap(([label, value]) => (value ? [[label, value]] : []))),
    ...sections.filter((lines) => lines.length > 1).flatMap((lines) => ['', ...lines]),
  ];
}
