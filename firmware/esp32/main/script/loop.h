#pragma once

#include <stdbool.h>

/** Starts the script and gives it its events, until the board restarts. */
_Noreturn void script_run(bool management_only);

typedef enum { KEEP_RUNNING, RESTART, RESTART_AND_WIPE } restart_t;

/** Reboots once the present event is handled. */
void script_request_restart(restart_t kind);
