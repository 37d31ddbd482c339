/** Trials, rollback and safe mode. None of it depends on the script. For the script's task only. */
#pragma once

#include "cJSON.h"
#include "esp_err.h"
#include <stdbool.h>

/** Acts on how the last boot ended, which may mean booting the other slot. True for management only. */
bool recovery_start(void);

/** To be asked every second or so. False once a trial has run out, when the board must restart. */
bool recovery_may_continue(void);

/** Recovery's part of a `BootReport`, for the caller to delete. */
cJSON *recovery_report(void);

bool recovery_is_on_trial(void);
/** The next boot runs the spare slot, whose image has this digest. */
esp_err_t recovery_begin_trial(const char *digest);
esp_err_t recovery_confirm(void);
void recovery_forget_trial(void);

_Noreturn void recovery_crash(const char *summary, const char *stack, bool is_runaway);
