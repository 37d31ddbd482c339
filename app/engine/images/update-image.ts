import { PROTOCOL_VERSION } from '../../../firmware/protocol/constants.ts';
import { readFleetDescriptor, SLOT_SIZE } from '../../../firmware/protocol/image.ts';
import type { FirmwareImage } from '../../api/records.ts';
import { ESP32_S3_CHIP_ID, parseAppImage } from '../../formats/app-image.ts';
import { type FlashKind, identify } from '../../formats/identify.ts';
import { kindOfApp } from '../flashing/apps.ts';

const NOT_AN_APP: Record<Exclude<FlashKind, 'app'>, string> = {
  flash: 'It is a merged image or a flash dump. An update takes the app image alone.',
  'partition-table': 'It is a partition table, not an app image.',
  spiffs: 'It is a SPIFFS file system, not an app image.',
  nvs: 'It is an NVS partition, not an app image.',
  otadata: 'It is an otadata partition, not an app image.',
  blank: 'It is empty or erased, not an app image.',
  unknown: 'It is not an ESP32 app image.',
};

export type UpdateImage = Omit<FirmwareImage, 'addedAt' | 'hasBootloader'>;

/** Decides whether bytes may go to a board over the air. */
export function checkUpdateImage(bytes: Uint8Array): { image: UpdateImage } | { refusal: string } {
  const kind = identify(bytes);
  if (kind !== 'app') return { refusal: NOT_AN_APP[kind] };
  const { valid, problems, chip, chipId, length, digest, descriptor } = parseAppImage(bytes);
  if (!valid || length === null) return { refusal: `It is damaged. ${problems.join(' ')}` };
  if (chip === null || chipId !== ESP32_S3_CHIP_ID) {
    return {
      refusal: `It is built for another chip, the ${chip ?? 'unknown one'}; the boards are ESP32-S3.`,
    };
  }
  if (length > SLOT_SIZE)
    return { refusal: `It is too large: ${length} bytes, and a slot holds ${SLOT_SIZE}.` };
  if (!descriptor) return { refusal: 'It is a bootloader, not an app image.' };
  const ours = readFleetDescriptor(bytes);
  if (!ours) {
    const what = kindOfApp(descriptor) === 'stock' ? 'stock MimiClaw' : `the project "${descriptor.project}"`;
    return {
      refusal: `It is ${what}, not Mimi Fleet firmware. It could neither be confirmed nor roll back, and would strand the board.`,
    };
  }
  if (ours.protocol !== PROTOCOL_VERSION) {
    return { refusal: `It speaks protocol ${ours.protocol}, and this app speaks ${PROTOCOL_VERSION}.` };
  }
  if (digest === null) return { refusal: 'It has no SHA-256 appended, so a board could not verify it.' };
  return {
    image: { sha256: digest, version: descriptor.version, chip, size: length, virtualOnly: ours.virtualOnly },
  };
}
