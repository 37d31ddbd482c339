#include "clock.h"

#include "esp_timer.h"
#include "script/bridge.h"
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#define MINUTES_PER_DAY (24 * 60)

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

static void use_zone(const char *zone) {
    const char *current = getenv("TZ");
    // newlib can leak the old value at each change, so there is none without need.
    if (current && strcmp(current, zone) == 0) return;
    setenv("TZ", zone, 1);
    tzset();
}

static JSValue utc_offset(JSContext *js, const arg_t *args) {
    use_zone(args[0].text);
    const time_t instant = args[1].number / 1000;
    struct tm local, utc;
    if (!localtime_r(&instant, &local) || !gmtime_r(&instant, &utc)) {
        return fail(js, "invalid", "The time is out of range.");
    }
    // newlib has no tm_gmtoff.
    const int days = local.tm_year != utc.tm_year ? local.tm_year - utc.tm_year : local.tm_yday - utc.tm_yday;
    return JS_NewInt32(js, days * MINUTES_PER_DAY + (local.tm_hour - utc.tm_hour) * 60 + local.tm_min -
                               utc.tm_min);
}

const call_t clock_calls[] = {{"now", "", now}, {"set", "n", set}, {"utcOffset", "sn", utc_offset}, {0}};
