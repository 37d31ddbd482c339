#include "engine.h"

#include "board/clock.h"
#include "bridge.h"
#include "contract.h"
#include "esp_heap_caps.h"
#include "esp_system.h"
#include "faults.h"
#include "values.h"
#include <string.h>

#define HEAP_LIMIT_BYTES (4 * 1024 * 1024)
/** The task has 16 KB more: QuickJS notices an overflow up to 5 KB late, and host calls need room too. */
#define STACK_LIMIT_BYTES (32 * 1024)
/** Half of the task watchdog's time, which is left to catch what hangs in C. */
#define MAX_EVENT_MS 30000
#define DESCRIBE_MS 1000
#define COLLECT_EVERY_MS (5 * 60 * 1000)

/** Each check is of something that a compiler, an SDK or a ROM could break with no sign on a computer. */
static const char SELF_TEST[] =
    "({ codec, utf8 }) => {"
    "  const check = (name, ok) => { if (!ok) throw new Error(`The self-test of ${name} failed.`); };"
    "  let letters = 0;"
    "  for (const letter of 'abc') if (++letters > 3) break;"
    "  check('iteration', letters === 3);"
    "  check('numbers', JSON.stringify([0.1 + 0.2, 2 ** 53]) === '[0.30000000000000004,9007199254740992]');"
    "  const recurse = () => recurse() + 1;"
    "  try { recurse(); } catch (error) { check('the stack limit', error instanceof RangeError); }"
    "  const abc = codec.inflate(codec.fromBase64('S0xKBgA='), 3);"
    "  check('inflating', utf8.decode(abc) === 'abc');"
    "  check('hashing', codec.sha256(abc).startsWith('ba7816bf8f01cfea'));"
    "}";

static JSContext *js;
static JSValue handler;
static int64_t deadline_ms;

static void *psram_calloc(void *unused, size_t count, size_t size) {
    return heap_caps_calloc(count, size, MALLOC_CAP_SPIRAM);
}

static void *psram_malloc(void *unused, size_t size) {
    return heap_caps_malloc(size, MALLOC_CAP_SPIRAM);
}

static void psram_free(void *unused, void *memory) {
    heap_caps_free(memory);
}

static void *psram_realloc(void *unused, void *memory, size_t size) {
    return heap_caps_realloc(memory, size, MALLOC_CAP_SPIRAM);
}

static size_t psram_size(const void *memory) {
    return memory ? heap_caps_get_allocated_size((void *)memory) : 0;
}

static bool is_overdue(void) {
    return uptime_ms() > deadline_ms;
}

static int must_interrupt(JSRuntime *runtime, void *unused) {
    return is_overdue();
}

static _Noreturn void crash(void) {
    const bool is_runaway = is_overdue();
    // Describing the exception may run script.
    deadline_ms = uptime_ms() + DESCRIBE_MS;
    faults_crash(js, is_runaway);
}

static JSValue or_crash(JSValue value) {
    if (JS_IsException(value)) crash();
    return value;
}

static JSValue evaluate(const char *source, size_t length, const char *name) {
    return or_crash(JS_Eval(js, source, length, name, JS_EVAL_TYPE_GLOBAL));
}

static void run_promise_jobs(void) {
    JSContext *context;
    for (int ran; (ran = JS_ExecutePendingJob(JS_GetRuntime(js), &context)) != 0;) {
        if (ran < 0 || is_overdue()) crash();
    }
    faults_log_rejections(js);
}

static JSContext *create_context(void) {
    static const JSMallocFunctions PSRAM = {psram_calloc, psram_malloc, psram_free, psram_realloc,
                                            psram_size};
    JSRuntime *runtime = JS_NewRuntime2(&PSRAM, NULL);
    if (!runtime) return NULL;
    JS_SetMemoryLimit(runtime, HEAP_LIMIT_BYTES);
    JS_SetMaxStackSize(runtime, STACK_LIMIT_BYTES);
    JS_SetInterruptHandler(runtime, must_interrupt, NULL);
    faults_track_rejections(runtime);
    return JS_NewContext(runtime);
}

/** QuickJS next collects cycles at 1.5 times what it last left, which can lie beyond the limit. */
static void collect_before_limit(void) {
    const size_t latest = HEAP_LIMIT_BYTES / 8 * 7;
    if (JS_GetGCThreshold(JS_GetRuntime(js)) > latest) JS_SetGCThreshold(JS_GetRuntime(js), latest);
}

/** A quiet board takes hours to reach that threshold, and its garbage meanwhile looks like a leak. */
static void collect_now_and_then(void) {
    static int64_t collected_ms;
    if (uptime_ms() - collected_ms < COLLECT_EVERY_MS) return;
    collected_ms = uptime_ms();
    JS_RunGC(JS_GetRuntime(js));
}

void engine_start(bool management_only) {
    deadline_ms = uptime_ms() + MAX_EVENT_MS;
    js = create_context();
    if (!js) esp_system_abort("There is no PSRAM for the script.");
    JSValue host = or_crash(bridge_create_host(js));

    JSValue self_test = evaluate(SELF_TEST, sizeof SELF_TEST - 1, "self-test.js");
    JS_FreeValue(js, or_crash(JS_Call(js, self_test, JS_UNDEFINED, 1, &host)));
    JS_FreeValue(js, self_test);

    JS_FreeValue(js, evaluate(fleet_descriptor.bundle, fleet_descriptor.bundle_length, "bundle.js"));
    JSValue firmware = evaluate("firmware", strlen("firmware"), "host");
    JSValue start =
        or_crash(JS_GetPropertyStr(js, firmware, management_only ? "startManagementOnly" : "start"));
    handler = or_crash(JS_Call(js, start, firmware, 1, &host));
    run_promise_jobs();
    JS_FreeValue(js, start);
    JS_FreeValue(js, firmware);
    JS_FreeValue(js, host);
}

void engine_dispatch(cJSON *fields, const uint8_t *bytes, size_t length) {
    deadline_ms = uptime_ms() + MAX_EVENT_MS;
    collect_now_and_then();
    collect_before_limit();
    JSValue args[] = {
        or_crash(value_of_json(js, fields)),
        bytes ? or_crash(JS_NewUint8ArrayCopy(js, bytes, length)) : JS_UNDEFINED,
    };
    JS_FreeValue(js, or_crash(JS_Call(js, handler, JS_UNDEFINED, 2, args)));
    JS_FreeValue(js, args[0]);
    JS_FreeValue(js, args[1]);
    run_promise_jobs();
}
