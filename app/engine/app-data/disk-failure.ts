import { FleetError } from '../../api/errors.ts';
import { meansFull } from '../store/storage-errors.ts';

export function explainDiskFailure(cause: unknown): unknown {
  if (cause instanceof FleetError) return cause;
  const { code, message } = cause as NodeJS.ErrnoException;
  if (code === undefined) return cause;
  if (meansFull(code)) {
    const need = "A backup or a restore needs free room there of up to twice the data's size.";
    return new FleetError('disk-full', `The disk that holds the data folder is full. ${need}`, { cause });
  }
  return new FleetError('data-folder', `The data folder cannot be used: ${message}.`, { cause });
}
