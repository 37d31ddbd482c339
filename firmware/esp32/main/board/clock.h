#pragma once

#include <stdint.h>

int64_t uptime_ms(void);

/** For any task. */
void clock_set(int64_t epoch_ms);
