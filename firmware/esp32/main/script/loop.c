#include "loop.h"

#include "board/clock.h"
#include "board/console.h"
#include "board/gpio.h"
#include "board/recovery.h"
#include "board/wipe.h"
#include "bridge.h"
#include "engine.h"
#include "esp_system.h"
#include "esp_task_wdt.h"
#include "events.h"
#include "freertos/FreeRTOS.h"
#include "freertos/task.h"
#include "net/link.h"
#include "net/sockets.h"
#include <sys/param.h>

#define LONGEST_WAIT_MS 1000
#define FLUSH_MS 3000
/** For what TCP and the console's drivers still hold. */
#define SETTLE_MS 300
#define NEVER INT64_MAX

static int64_t wake_at_ms = NEVER;
static restart_t restart_requested;

static JSValue wake_after(JSContext *js, const arg_t *args) {
    // A wait that is already over may come out negative.
    double ms;
    if (JS_ToFloat64(js, &ms, args[0].value) != 0) return JS_EXCEPTION;
    wake_at_ms = uptime_ms() + (ms > 0 ? (int64_t)MIN(ms, 1e15) : 0);
    return JS_UNDEFINED;
}

const call_t timer_calls[] = {{"wakeAfter", "v", wake_after}, {0}};

void script_request_restart(restart_t kind) {
    restart_requested = MAX(restart_requested, kind);
}

static void dispatch(cJSON *fields, const uint8_t *bytes, size_t length) {
    esp_task_wdt_reset();
    if (restart_requested) {
        cJSON_Delete(fields);
    } else {
        engine_dispatch(fields, bytes, length);
    }
}

static void dispatch_signals(void) {
    const unsigned signals = events_take_signals();
    if (signals & SIGNAL_BUTTON) dispatch(event_fields("button"), NULL, 0);
    if (signals & SIGNAL_LOG) dispatch(event_fields("log"), NULL, 0);
    const chunk_t *typed = chunks_first(&console_input);
    if (typed) {
        dispatch(event_fields("console"), typed->bytes, typed->length);
        chunks_drop_first(&console_input);
        if (chunks_first(&console_input)) events_raise(SIGNAL_CONSOLE);
    }
}

static void dispatch_next_event(int wait_ms) {
    event_t event;
    if (!events_take(&event, wait_ms)) return;
    if (!event.link || link_admit(&event)) {
        dispatch(event.fields, event.bytes, event.length);
        event.fields = NULL;
    }
    event_free(&event);
}

static _Noreturn void restart(void) {
    script_request_restart(RESTART);
    // First, so that a power cut while output is leaving cannot undo it.
    if (restart_requested == RESTART_AND_WIPE) wipe_at_next_boot();
    sockets_close_all();
    const int64_t deadline = uptime_ms() + FLUSH_MS;
    // Workers may be waiting for room in the queue.
    while ((links_have_output() || console_has_output()) && uptime_ms() < deadline) dispatch_next_event(10);
    vTaskDelay(pdMS_TO_TICKS(SETTLE_MS));
    if (restart_requested == RESTART) {
        gpio_keep_outputs();
    } else {
        gpio_release_all();
    }
    esp_restart();
}

_Noreturn void script_run(bool management_only) {
    esp_task_wdt_reset();
    engine_start(management_only);

    // One of each kind of event a round, so that none can starve the others.
    while (!restart_requested && recovery_may_continue()) {
        esp_task_wdt_reset();
        if (uptime_ms() >= wake_at_ms) {
            wake_at_ms = NEVER;
            dispatch(event_fields("timer"), NULL, 0);
        }
        dispatch_signals();
        const int64_t until_timer = restart_requested ? 0 : wake_at_ms - uptime_ms();
        dispatch_next_event(MAX(0, MIN(until_timer, LONGEST_WAIT_MS)));
    }
    restart();
}
