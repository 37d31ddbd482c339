#pragma once

#include "cJSON.h"

/** From here on, the SDK's lines go to the ring and through our console. */
void log_start(void);

/** The last lines of the boot before, unless the power has been off. The caller frees the array. */
cJSON *log_lines_before_reset(void);
