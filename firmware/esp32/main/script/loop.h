#pragma once

/** Starts the script's task, on core 1. It brings up the rest of the board, and alone uses the flash. */
void script_start(void);

typedef enum { KEEP_RUNNING, RESTART, RESTART_AND_WIPE } restart_t;

/** Reboots once the present event is handled. */
void script_request_restart(restart_t kind);
