#pragma once

#include <stddef.h>

/** Starts a task on core 0, for good. Its stack is in PSRAM, so it must never read or write the flash. */
void start_background_task(void (*run)(void *), void *argument, const char *name, size_t stack_bytes);
