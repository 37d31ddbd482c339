/** What the script throws and does not catch. */
#pragma once

#include "quickjs.h"

/** Records the pending exception as a crash, and restarts. */
_Noreturn void faults_crash(JSContext *js, bool is_runaway);

/** From here on, notes each promise that is rejected for as long as it has no handler. */
void faults_track_rejections(JSRuntime *runtime);

/** For when the promise jobs have run: logs each promise that is still noted, and forgets it. */
void faults_log_rejections(JSContext *js);
