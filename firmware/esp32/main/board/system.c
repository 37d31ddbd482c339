/** `Host.system`. */
#include "clock.h"
#include "console.h"
#include "esp_app_desc.h"
#include "esp_heap_caps.h"
#include "names.h"
#include "random.h"
#include "recovery.h"
#include "script/bridge.h"
#include "script/loop.h"
#include "script/values.h"
#include "storage.h"
#include <sys/param.h>

#define MAX_RANDOM_BYTES 65536

static JSValue boot(JSContext *js, const arg_t *args) {
    cJSON *report = recovery_report();
    cJSON_AddStringToObject(report, "id", board_id());
    cJSON_AddFalseToObject(report, "virtual");
    cJSON_AddStringToObject(report, "version", esp_app_get_description()->version);
    cJSON_AddStringToObject(report, "storage", storage_state());
    cJSON_AddFalseToObject(report, "pairingHeldOpen");
    return value_of_json(js, report);
}

static JSValue uptime(JSContext *js, const arg_t *args) {
    return JS_NewInt64(js, uptime_ms());
}

/**
 * The SDK walks each of the script's blocks under the heap's lock, for which the other core waits with its
 * interrupts off. That can outlast the UART's FIFO, so the last figure stands while bytes are arriving.
 */
static size_t largest_psram_block(void) {
    static size_t largest;
    if (!largest || !console_uart_is_receiving())
        largest = heap_caps_get_largest_free_block(MALLOC_CAP_SPIRAM);
    return largest;
}

static JSValue heap(JSContext *js, const arg_t *args) {
    const uint32_t internal = MALLOC_CAP_INTERNAL | MALLOC_CAP_8BIT;
    const size_t psram_largest = largest_psram_block(),
                 psram_free = heap_caps_get_free_size(MALLOC_CAP_SPIRAM);
    cJSON *figures = cJSON_CreateObject();
    cJSON_AddNumberToObject(figures, "internalLargest", heap_caps_get_largest_free_block(internal));
    cJSON_AddNumberToObject(figures, "internalFree", heap_caps_get_free_size(internal));
    cJSON_AddNumberToObject(figures, "internalLowest", heap_caps_get_minimum_free_size(internal));
    cJSON_AddNumberToObject(figures, "psramLargest", MIN(psram_largest, psram_free));
    cJSON_AddNumberToObject(figures, "psramFree", psram_free);
    cJSON_AddNumberToObject(figures, "psramLowest", heap_caps_get_minimum_free_size(MALLOC_CAP_SPIRAM));
    return value_of_json(js, figures);
}

static JSValue random_bytes(JSContext *js, const arg_t *args) {
    if (args[0].number > MAX_RANDOM_BYTES) return fail(js, "invalid", "That is too many random bytes.");
    uint8_t *bytes = js_malloc(js, args[0].number + 1);
    if (!bytes) return JS_EXCEPTION;
    if (random_fill(NULL, bytes, args[0].number) == 0) return value_of_bytes(js, bytes, args[0].number);
    js_free(js, bytes);
    return fail(js, "io", "The random generator failed.");
}

static JSValue restart(JSContext *js, const arg_t *args) {
    script_request_restart(RESTART);
    return JS_UNDEFINED;
}

static JSValue wipe(JSContext *js, const arg_t *args) {
    script_request_restart(RESTART_AND_WIPE);
    return JS_UNDEFINED;
}

const call_t system_calls[] = {
    {"boot", "", boot},
    {"uptimeMs", "", uptime},
    {"heap", "", heap},
    {"random", "n", random_bytes},
    {"restart", "", restart},
    {"wipe", "", wipe},
    {0},
};
