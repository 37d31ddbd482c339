#include "boot_policy.h"

static boot_plan_t after_failed_trial(last_boot_t last) {
    // The crash was the other image's, so it does not count against this one.
    if (last.ending == ENDED_BY_CRASH) return (boot_plan_t){.rollback_cause = "crash"};
    boot_plan_t plan = {.rollback_cause = "unconfirmed"};
    if (last.trial_expired) {
        plan.rollback_detail = "Nobody confirmed the image in time.";
    } else if (last.ending == ENDED_BY_POWER) {
        plan.rollback_cause = "power";
        plan.rollback_detail = "The board lost power during the trial.";
    } else {
        plan.rollback_detail = "The board was restarted during the trial.";
    }
    return plan;
}

boot_plan_t plan_boot(last_boot_t last) {
    if (last.trial_failed) return after_failed_trial(last);
    if (last.ending != ENDED_BY_CRASH) return (boot_plan_t){0};
    const int crashes = last.crashes > CRASHES_BEFORE_SAFE_MODE ? last.crashes : last.crashes + 1;
    return (boot_plan_t){
        .crashes = crashes,
        .management_only = crashes >= CRASHES_BEFORE_SAFE_MODE,
        .try_other_slot = crashes > CRASHES_BEFORE_SAFE_MODE,
    };
}
