#pragma once

/** Mounts the partition, unless that could harm what it holds. */
void files_start(void);

/** A `StorageState`. */
const char *files_state(void);
