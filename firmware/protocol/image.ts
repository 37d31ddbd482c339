/**
 * Our descriptor, which follows ESP-IDF's app descriptor in an image (section `.rodata_custom_desc`):
 *
 *   @0 "MIMIFLT\0"   @8 u16 protocol   @10 u16 flags   @12 u32 bundle length   @16 zeros   @32 bundle region
 *
 * The region has a fixed size and place, so that a change to the script moves nothing else.
 */
export const DESCRIPTOR_OFFSET = 0x120;
export const DESCRIPTOR_HEADER_SIZE = 32;
const REGION_SIZE = 192 * 1024;
/** QuickJS needs a NUL after the source. */
export const BUNDLE_CAPACITY = REGION_SIZE - 1;

export const PROJECT_NAME = 'mimiclaw-fleet';
export const SLOT_SIZE = 0x200000;

const MAGIC = Array.from('MIMIFLT\0', (letter) => letter.charCodeAt(0));
const FLAG_VIRTUAL_ONLY = 1;

export interface FleetDescriptor {
  protocol: number;
  /** The image has no machine code, so only a virtual board may be given it. */
  virtualOnly: boolean;
  bundleLength: number;
}

/** Reads the descriptor from an image, or from its first block. Null means that it is not our firmware. */
export function readFleetDescriptor(image: Uint8Array): FleetDescriptor | null {
  if (image.length < DESCRIPTOR_OFFSET + DESCRIPTOR_HEADER_SIZE) return null;
  if (MAGIC.some((byte, index) => image[DESCRIPTOR_OFFSET + index] !== byte)) return null;
  const view = new DataView(image.buffer, image.byteOffset + DESCRIPTOR_OFFSET);
  return {
    protocol: view.getUint16(8, true),
    virtualOnly: (view.getUint16(10, true) & FLAG_VIRTUAL_ONLY) !== 0,
    bundleLength: view.getUint32(12, true),
  };
}

/** The descriptor with its whole region, to be placed at `DESCRIPTOR_OFFSET`. */
export function writeFleetDescriptor(
  { protocol, virtualOnly }: Omit<FleetDescriptor, 'bundleLength'>,
  bundle: Uint8Array,
): Uint8Array {
  if (bundle.length > BUNDLE_CAPACITY) throw new RangeError('The bundle does not fit its region.');
  const bytes = new Uint8Array(DESCRIPTOR_HEADER_SIZE + REGION_SIZE);
  const view = new DataView(bytes.buffer);
  bytes.set(MAGIC);
  view.setUint16(8, protocol, true);
  view.setUint16(10, virtualOnly ? FLAG_VIRTUAL_ONLY : 0, true);
  view.setUint32(12, bundle.length, true);
  bytes.set(bundle, DESCRIPTOR_HEADER_SIZE);
  return bytes;
}
