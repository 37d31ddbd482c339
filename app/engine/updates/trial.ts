import type { Rollback } from '../../../firmware/protocol/records.ts';
import type { UpdateRecord } from '../../api/records.ts';
import type { Link } from '../drivers/link.ts';

export type Verdict = Pick<UpdateRecord, 'result' | 'reason'>;

const ROLLBACK_CAUSES: Record<Rollback['cause'], string> = {
  crash: 'The new image crashed',
  power: 'The board lost power or was reset during the trial',
  unconfirmed: 'The app could not reach the new image in time',
};

/**
 * Reads what became of an image from a boot that came after it was sent, and confirms it if it is on trial.
 * "Updated" is said only of a board that runs that very image and has kept it.
 */
export async function concludeTrial(link: Link, sha256: string): Promise<Verdict> {
  const { imageSha256, onTrial, rollback, version } = link.status;
  if (imageSha256 === sha256) {
    if (onTrial) await link.call('update.confirm', { sha256 });
    return { result: 'updated', reason: null };
  }
  if (rollback?.sha256 === sha256) {
    const detail = rollback.detail ? ` (${rollback.detail})` : '';
    return {
      result: 'rolled-back',
      reason: `${ROLLBACK_CAUSES[rollback.cause]}${detail}. It is back on ${version}.`,
    };
  }
  return {
    result: 'failed',
    reason: `The board restarted before it took the image, and still runs ${version}.`,
  };
}
