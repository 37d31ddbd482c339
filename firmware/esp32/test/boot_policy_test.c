#include "check.h"
#include "logic/boot_policy.h"

static void three_crashes_give_safe_mode_and_a_fourth_the_other_slot(void) {
    boot_plan_t plan = {0};
    for (int crash = 1; crash <= 6; crash++) {
        plan = plan_boot((last_boot_t){.ending = ENDED_BY_CRASH, .crashes = plan.crashes});
        CHECK(plan.management_only == (crash >= 3));
        CHECK(plan.try_other_slot == (crash >= 4));
        CHECK(plan.rollback_cause == NULL);
    }
}

static void a_restart_or_a_power_cut_ends_safe_mode(void) {
    for (boot_ending_t ending = ENDED_BY_POWER; ending <= ENDED_BY_RESTART; ending++) {
        const boot_plan_t plan = plan_boot((last_boot_t){.ending = ending, .crashes = 4});
        CHECK(plan.crashes == 0 && !plan.management_only && !plan.try_other_slot);
    }
}

static void only_a_crash_is_blamed_on_the_image_on_trial(void) {
    const struct {
        boot_ending_t ending;
        bool expired;
        const char *cause;
    } cases[] = {
        {ENDED_BY_CRASH, false, "crash"},         {ENDED_BY_POWER, false, "power"},
        {ENDED_BY_RESTART, false, "unconfirmed"}, {ENDED_BY_RESTART, true, "unconfirmed"},
        {ENDED_BY_POWER, true, "unconfirmed"},
    };
    for (size_t at = 0; at < sizeof cases / sizeof *cases; at++) {
        const boot_plan_t plan = plan_boot((last_boot_t){cases[at].ending, 2, true, cases[at].expired});
        CHECK_TEXT(plan.rollback_cause, cases[at].cause);
        CHECK((plan.rollback_detail == NULL) == (cases[at].ending == ENDED_BY_CRASH));
        CHECK(plan.crashes == 0 && !plan.management_only);
    }
}

int main(void) {
    RUN(three_crashes_give_safe_mode_and_a_fourth_the_other_slot);
    RUN(a_restart_or_a_power_cut_ends_safe_mode);
    RUN(only_a_crash_is_blamed_on_the_image_on_trial);
}
