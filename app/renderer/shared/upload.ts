import { FleetError } from '../../api/errors.ts';
import { MAX_UPLOAD_BYTES } from '../../api/limits.ts';
import { t } from '../locales/i18n.ts';
import { formatBytes } from './format.ts';

export async function readUpload(file: File): Promise<string> {
  if (file.size > MAX_UPLOAD_BYTES) {
    const sizes = { size: formatBytes(file.size), limit: formatBytes(MAX_UPLOAD_BYTES) };
    throw new FleetError('invalid', t('common.tooLarge', sizes));
  }
  return new Uint8Array(await file.arrayBuffer()).toBase64();
}
