/** Typed at the console, this makes the test's image crash. The firmware's own console ignores it. */
export const CRASH_BYTE = 0x1c;
export const CRASH_MESSAGE = 'The board test crashed this image on purpose, to see it roll back.';
