/** This file is two folders below the root both as source and in the build. */
export const ROOT = new URL('../../', import.meta.url);

/** The built window. */
export const PAGE_FOLDER = new URL('out/renderer/', ROOT);
/** The source map of this build's own firmware. */
export const BUNDLE_MAP_FILE = new URL('out/firmware/bundle.js.map', ROOT);
/** The build that a release brings along. A checkout has none. */
export const SHIPPED_FIRMWARE_FOLDER = new URL('resources/firmware/', ROOT);
