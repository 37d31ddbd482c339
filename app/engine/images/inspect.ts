import type { Inspection } from '../../api/records.ts';
import { type AppImage, parseAppImage } from '../../formats/app-image.ts';
import { readFlashDump } from '../../formats/flash-dump.ts';
import { type FlashKind, identify } from '../../formats/identify.ts';
import { type Nvs, readNvs } from '../../formats/nvs.ts';
import { readOtadata } from '../../formats/otadata.ts';
import { parsePartitionTable, type Partition } from '../../formats/partition-table.ts';
import { readSpiffs, type Spiffs } from '../../formats/spiffs.ts';
import { sha256Of } from '../sha256.ts';
import { unpack } from './unpack.ts';
import { checkUpdateImage } from './update-image.ts';

export interface Parts {
  problems: string[];
  app?: AppImage;
  partitions?: Partition[];
  spiffs?: Spiffs | null;
  nvs?: Nvs | null;
}

export function inspectFile(file: Uint8Array): Inspection {
  const bytes = unpack(file);
  const kind = identify(bytes);
  const { problems, app, partitions = [], spiffs, nvs } = readParts(kind, bytes);
  const verdict = checkUpdateImage(bytes);
  return {
    kind,
    valid: problems.length === 0,
    problems,
    chip: app?.chip ?? null,
    project: app?.descriptor?.project ?? null,
    version: app?.descriptor?.version ?? null,
    updateRefusal: 'refusal' in verdict ? verdict.refusal : null,
    files: (spiffs?.files ?? []).map(({ path, data }) => ({
      path,
      size: data.length,
      sha256: sha256Of(data),
    })),
    partitions: partitions.map(({ name, offset, size }) => ({ name, offset, size })),
    settingKeys: (nvs?.entries ?? []).map(({ namespace, key }) => `${namespace}/${key}`),
  };
}

export function readParts(kind: FlashKind, bytes: Uint8Array): Parts {
  switch (kind) {
    case 'app': {
      const app = parseAppImage(bytes);
      return { problems: app.problems, app };
    }
    case 'flash': {
      const dump = readFlashDump(bytes);
      return { ...dump, app: dump.bootApp?.image ?? dump.bootloader };
    }
    case 'partition-table':
      return parsePartitionTable(bytes);
    case 'spiffs': {
      const spiffs = readSpiffs(bytes);
      return { problems: spiffs.problems, spiffs };
    }
    case 'nvs': {
      const nvs = readNvs(bytes);
      return { problems: nvs.problems, nvs };
    }
    case 'otadata':
      return { problems: readOtadata(bytes).problems };
    case 'blank':
      return {
        problems: [bytes.length === 0 ? 'The file is empty.' : 'It is erased flash, with nothing in it.'],
      };
    case 'unknown':
      return { problems: ['It is not an ESP32 image, partition or flash dump.'] };
  }
}
