#pragma once

#include "spiffs_layout.h"

/**
 * Deletes the pages that a power cut has left over, and gives their number. SPIFFS's own check takes minutes.
 *
 * SPIFFS changes a page by writing a copy, listing it, and deleting the original. Left alone, a copy that was
 * never listed is written over and garbled; a file cut in a rename has two names, and removing either
 * destroys it; and garbage collection links a stray data page into its file. No data of a damaged file is
 * deleted.
 */
size_t spiffs_mend(const spiffs_flash_t *flash);
