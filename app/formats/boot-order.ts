import { type Otadata, readOtadata } from './otadata.ts';
import { APP_SUBTYPE, contentOf, findData, type Partition, PARTITION_TYPE } from './partition-table.ts';

/** In the order that a board with no boot selection tries them. */
export function appSlots(partitions: readonly Partition[]): Partition[] {
  return partitions
    .filter(({ type }) => type === PARTITION_TYPE.app)
    .toSorted((a, b) => a.subtype - b.subtype);
}

/** The app slots of this flash, the selected one first. `otadata` is null if there is none, or it is beyond the end. */
export function readBootOrder(
  flash: Buffer,
  partitions: readonly Partition[],
): { slots: Partition[]; otadata: Otadata | null } {
  const slots = appSlots(partitions);
  const otaSlots = slots.filter(
    ({ subtype }) => subtype >= APP_SUBTYPE.firstOta && subtype <= APP_SUBTYPE.lastOta,
  );
  const place = findData(partitions, 'otadata');
  const otadata =
    place && place.offset < flash.length ? readOtadata(contentOf(flash, place), otaSlots.length) : null;
  const selected = otadata?.selected ? otaSlots[otadata.bootSlot] : undefined;
  return { slots: selected ? [...new Set([selected, ...slots])] : slots, otadata };
}
