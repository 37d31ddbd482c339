#pragma once

#include "cJSON.h"
#include <stdbool.h>

void settings_start(void);

/** What the host itself keeps in NVS, as JSON so that any version can read it. NULL if there is none. */
cJSON *record_load(const char *key);
/** Deletes `record`. Failures are logged too. */
bool record_save(const char *key, cJSON *record);
void record_erase(const char *key);
