/** The SPIFFS partition as a whole. */
#pragma once

#include "logic/spiffs_layout.h"

#define MOUNT_POINT "/spiffs"

/** Mounts the partition, unless that could harm what it holds. */
void storage_start(void);

/** A `StorageState`. */
const char *storage_state(void);
bool storage_is_mounted(void);

/** False if the partition cannot be read. */
bool storage_list(spiffs_visitor_t visit, void *context);
