/** The source map of this build's own firmware. This file is two folders below the root both as source and in the build. */
export const BUNDLE_MAP_FILE = new URL('../../out/firmware/bundle.js.map', import.meta.url);
