import { SCRATCH_PREFIX } from '../../../firmware/protocol/paths.ts';
import { FleetError } from '../../api/errors.ts';
import { identify } from '../../formats/identify.ts';
import type { Feature, Services } from '../feature.ts';
import type { Fleet } from '../fleet/fleet.ts';
import { importedId } from '../fleet/ids.ts';
import { nameProblem } from '../fleet/names.ts';
import type { BoardRecord } from '../fleet/queries.ts';
import { blankRecord } from '../fleet/record.ts';
import { readParts } from './inspect.ts';
import { unpack } from './unpack.ts';

export function startImages({ store, fleet }: Services): Feature<'images.import'> {
  return {
    handlers: {
      'images.import': async ({ fileName, data }) => {
        const bytes = unpack(Buffer.from(data, 'base64'));
        const { spiffs, app, problems } = readParts(identify(bytes), bytes);
        if (spiffs?.state !== 'formatted') {
          const reason = problems[0] ?? 'Give a whole flash dump, or an image of the SPIFFS partition.';
          throw new FleetError('bad-image', `${fileName} holds no file system. ${reason}`);
        }
        // Of a name listed twice, the copy that the board would open. An unreadable file is only reported.
        const twins = spiffs.damaged.flatMap(({ damage, copies }) =>
          damage === 'listed-twice' ? copies.slice(0, 1) : [],
        );
        const files = [...spiffs.files, ...twins.filter((copy) => copy.data.length === copy.listedSize)]
          .filter(({ path }) => !path.startsWith(SCRATCH_PREFIX))
          // Copied, as a view would take its whole buffer along to the worker.
          .map((file) => ({ path: file.path, data: new Uint8Array(file.data) }));

        const id = importedId(bytes);
        const member = fleet.find(id) ?? fleet.add(importedRecord(fleet, id, fileName), true);
        member.record.version = app?.descriptor?.version ?? null;
        await fleet.save([member]);
        await store.files.put(id, files, 'import');
        fleet.changed(member);
        return { board: member.describe(), files: files.length, problems };
      },
    },
  };
}

function importedRecord(fleet: Fleet, id: string, fileName: string): BoardRecord {
  const record: BoardRecord = { ...blankRecord(id), kind: 'stock' };
  const name = fileName.replace(/^.*[\\/]|(\.(bin|img|gz))+$/gi, '').trim();
  return nameProblem(name, fleet.all()) ? record : { ...record, name };
}
