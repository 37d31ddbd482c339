#include "clock.h"

#include "esp_timer.h"
#include "script/bridge.h"

/** The time at boot, or 0 while it is unknown. */
static _Atomic int64_t boot_epoch_ms;

int64_t uptime_ms(void) {
    return esp_timer_get_time() / 1000;
}

void clock_set(int64_t epoch_ms) {
    boot_epoch_ms = epoch_ms - uptime_ms();
}

static JSValue now(JSContext *js, const arg_t *args) {
    const int64_t boot = boot_epoch_ms;
    return JS_NewInt64(js, boot ? boot + uptime_ms() : 0);
}

static JSValue set(JSContext *js, const arg_t *args) {
    clock_set(args[0].number);
    return JS_UNDEFINED;
}

const call_t clock_calls[] = {{"now", "", now}, {"set", "n", set}, {0}};
