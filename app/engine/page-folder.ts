/** The built window. This file is two folders below the root both as source and in the build. */
export const PAGE_FOLDER = new URL('../../out/renderer/', import.meta.url);
