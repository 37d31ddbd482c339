/** How the last boot ended. */
#pragma once

#include "cJSON.h"
#include "logic/boot_policy.h"

typedef struct {
    boot_ending_t ending;
    /** A `ResetReason`. */
    const char *reason;
    /** A `CrashReport`, or NULL. */
    cJSON *crash;
} last_reset_t;

/** Erases what it reads, so that a crash is reported for one boot only. */
last_reset_t crash_report_take(void);

/** Keeps a crash of the script for the next boot. False if there was no room. */
bool crash_report_keep(const char *summary, const char *stack, bool is_runaway);
