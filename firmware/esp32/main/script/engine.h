/** Runs the bundle on QuickJS. Whatever goes wrong in here is a crash, so no call returns a failure. */
#pragma once

#include "cJSON.h"
#include <stdbool.h>
#include <stdint.h>

/** Tests the engine and the primitives under it, then starts the bundle. */
void engine_start(bool management_only);

/** Frees `fields`. `bytes` is NULL for an event without any. */
void engine_dispatch(cJSON *fields, const uint8_t *bytes, size_t length);
