#include "board/console.h"
#include "board/log.h"
#include "events.h"
#include "script/loop.h"

void app_main(void) {
    events_start();
    console_start();
    log_start();
    script_start();
}
