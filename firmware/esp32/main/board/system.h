#pragma once

/** The base MAC, as 12 lower-case hex digits. */
const char *board_id(void);
