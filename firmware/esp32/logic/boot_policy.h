/** What to do at a boot, from what is known of the one before. */
#pragma once

#include <stdbool.h>

#define CRASHES_BEFORE_SAFE_MODE 3

typedef enum { ENDED_BY_POWER, ENDED_BY_RESTART, ENDED_BY_CRASH } boot_ending_t;

typedef struct {
    boot_ending_t ending;
    /** Crashes in a row before that boot. */
    int crashes;
    /** The other slot was to run on trial, yet this one runs. */
    bool trial_failed;
    bool trial_expired;
} last_boot_t;

typedef struct {
    int crashes;
    bool management_only;
    /** Management alone has crashed too. */
    bool try_other_slot;
    /** The `cause` of a rollback to report, or NULL. */
    const char *rollback_cause;
    /** NULL for a crash, whose summary says it. */
    const char *rollback_detail;
} boot_plan_t;

boot_plan_t plan_boot(last_boot_t last);
