import { FleetError } from '../../api/errors.ts';
import { appSlots } from '../../formats/boot-order.ts';
import { findData, type Partition } from '../../formats/partition-table.ts';
import { isVirtualId } from '../fleet/ids.ts';
import { kindOfApp } from './apps.ts';
import type { FlashImage } from './image.ts';
import type { Layout } from './snapshot.ts';
import { erasedPart, type Part } from './write-parts.ts';

/** Where the image goes on this board: its app in the first slot, and then a boot selection that picks it. */
export function place(
  image: FlashImage,
  layout: Layout,
  boardId: string,
  erase: boolean,
): { parts: Part[]; partitions: readonly Partition[] } {
  if (image.virtualOnly && !isVirtualId(boardId)) {
    throw refusal('The image is for virtual boards, and has no machine code.');
  }
  if (!image.boot && !layout.hasTable) {
    throw refusal(
      'The board is blank, and an app alone cannot start. Give the build folder or a merged image.',
    );
  }
  const partitions = image.boot?.partitions ?? layout.partitions;
  const moved = movedData(layout.partitions, partitions);
  if (moved && !erase && kindOfApp(layout.apps[0]?.descriptor) !== 'blank') {
    const what = moved === 'nvs' ? 'settings' : 'files';
    throw refusal(
      `The image's partition table has no place for the board's ${what}. To go ahead, choose to erase.`,
    );
  }
  const [slot] = appSlots(partitions);
  if (!slot || image.app.length > slot.size) {
    throw refusal(`The app is too large: ${image.app.length} bytes, and its slot holds ${slot?.size ?? 0}.`);
  }
  const otadata = findData(partitions, 'otadata');
  const app = { offset: slot.offset, data: image.app };
  return { parts: otadata ? [app, erasedPart(otadata)] : [app], partitions };
}

/** Which of the board's data the new table does not leave where it is, if any. */
export function movedData(
  before: readonly Partition[],
  after: readonly Partition[],
): 'nvs' | 'spiffs' | undefined {
  return (['spiffs', 'nvs'] as const).find((kind) => {
    const [old, next] = [findData(before, kind), findData(after, kind)];
    return old && (old.offset !== next?.offset || old.size !== next.size);
  });
}

function refusal(reason: string): FleetError {
  return new FleetError('bad-image', `${reason} Nothing was changed.`);
}
