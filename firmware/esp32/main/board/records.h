/** What the host itself keeps in NVS, as JSON so that any version can read it. */
#pragma once

#include "cJSON.h"
#include <stdbool.h>

/** Closed to the script, since it holds the board's private key. */
#define HOST_NAMESPACE "fleet_host"

/** The caller's to delete. NULL if there is none. */
cJSON *record_load(const char *key);
/** Deletes `record`. Failures are logged too. */
bool record_save(const char *key, cJSON *record);
void record_erase(const char *key);
