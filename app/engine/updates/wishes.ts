import { FleetError } from '../../api/errors.ts';
import type { Fleet } from '../fleet/fleet.ts';
import type { Member } from '../fleet/member.ts';
import type { UpdateImage } from '../images/update-image.ts';
import { hasFailed, type ImageName, isCommitted, newTarget, type Target } from './target.ts';

export const NOT_MANAGED = 'Only Mimi Fleet firmware takes updates over the air. Flash it over USB.';

/** A board that can never take the image fails at once. That says nothing about the image, and halts nothing. */
export function targetFor(member: Member, to: ImageName, image: UpdateImage | undefined): Target {
  const { name, kind, virtual } = member.record;
  if (!member.adopted) throw new FleetError('unpaired', `Pair ${name} before updating it.`);
  const target = newTarget(member.id, { sha256: to.sha256, version: to.version }, Date.now());
  const refuse = (reason: string): Target => ({ ...target, step: 'failed', reason });
  if (kind !== 'managed') return refuse(NOT_MANAGED);
  if (image?.virtualOnly && !virtual)
    return refuse('The image is for virtual boards, and has no code that a real one can run.');
  return target;
}

export interface Wish {
  boardId: string;
  to: ImageName;
}

export function failuresOf(targets: Target[]): Wish[] {
  return targets.filter(hasFailed).map(({ boardId, to }) => ({ boardId, to }));
}

/** Each board that took the image, or is taking it, with what it ran before. One that has moved on is left alone. */
export function waysBack(targets: Target[], fleet: Fleet): Wish[] {
  return targets.flatMap((target) => {
    const { boardId, from, to } = target;
    const hasImage = isCommitted(target) || fleet.find(boardId)?.record.imageSha256 === to.sha256;
    return from && hasImage ? { boardId, to: from } : [];
  });
}
