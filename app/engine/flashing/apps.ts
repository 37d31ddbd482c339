import { PROJECT_NAME } from '../../../firmware/protocol/image.ts';
import type { BoardKind } from '../../api/records.ts';
import type { AppDescriptor } from '../../formats/app-image.ts';
import type { NameLength } from '../../formats/spiffs.ts';

const STOCK_PROJECT = 'mimiclaw';

/** Another project's app counts as blank. */
export function kindOfApp(app: AppDescriptor | null | undefined): BoardKind {
  if (app?.project === PROJECT_NAME) return 'managed';
  return app?.project === STOCK_PROJECT ? 'stock' : 'blank';
}

/** The file names that an app is built for. Null where its version does not tell, as `v0.1.0-31-g5e1f` or `1`. */
export function nameLengthOf(app: AppDescriptor | null | undefined): NameLength | null {
  if (kindOfApp(app) !== 'stock') return kindOfApp(app) === 'managed' ? 64 : null;
  const version = app?.version ?? '';
  if (/^v?0\.1\.0(-dirty)?$/.test(version)) return 32;
  return /^v?(?!0\.1\.0|0\.0)\d+\.\d+\.\d+/.test(version) ? 64 : null;
}
