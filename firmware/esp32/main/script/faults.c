#include "faults.h"

#include "board/recovery.h"
#include "esp_log.h"
#include <stdlib.h>
#include <sys/queue.h>

typedef struct rejection {
    JSValue promise;
    STAILQ_ENTRY(rejection) next;
} rejection_t;
STAILQ_HEAD(rejections, rejection);

static const char TAG[] = "script";
static struct rejections unhandled = STAILQ_HEAD_INITIALIZER(unhandled);

/** Each is to be freed with JS_FreeCString, or is NULL. */
typedef struct {
    const char *summary, *stack;
} description_t;

static description_t describe(JSContext *js, JSValueConst thrown) {
    const char *summary = JS_ToCString(js, thrown);
    JSValue stack = JS_IsObject(thrown) ? JS_GetPropertyStr(js, thrown, "stack") : JS_UNDEFINED;
    const description_t description = {summary, JS_IsString(stack) ? JS_ToCString(js, stack) : NULL};
    JS_FreeValue(js, stack);
    // Any of these may have thrown in turn.
    JS_FreeValue(js, JS_GetException(js));
    return description;
}

_Noreturn void faults_crash(JSContext *js, bool is_runaway) {
    // Describing needs memory, and the lack of that may be the fault.
    JS_SetMemoryLimit(JS_GetRuntime(js), 0);
    const description_t fault = describe(js, JS_GetException(js));
    const char *summary = is_runaway ? "The script ran for too long without returning." : fault.summary;
    recovery_crash(summary ? summary : "The script failed.", fault.stack ? fault.stack : "", is_runaway);
}

static void note(JSContext *js, JSValueConst promise) {
    // From outside the script's cap, so that a rejection for lack of memory is noted too.
    rejection_t *rejection = malloc(sizeof *rejection);
    if (!rejection) return;
    rejection->promise = JS_DupValue(js, promise);
    STAILQ_INSERT_TAIL(&unhandled, rejection, next);
}

static void forget(JSContext *js, rejection_t *rejection) {
    STAILQ_REMOVE(&unhandled, rejection, rejection, next);
    JS_FreeValue(js, rejection->promise);
    free(rejection);
}

static rejection_t *find(JSContext *js, JSValueConst promise) {
    rejection_t *rejection = STAILQ_FIRST(&unhandled);
    while (rejection && !JS_IsSameValue(js, rejection->promise, promise))
        rejection = STAILQ_NEXT(rejection, next);
    return rejection;
}

static void track(JSContext *js, JSValueConst promise, JSValueConst reason, bool is_handled, void *unused) {
    if (!is_handled) {
        note(js, promise);
        return;
    }
    rejection_t *rejection = find(js, promise);
    if (rejection) forget(js, rejection);
}

void faults_track_rejections(JSRuntime *runtime) {
    JS_SetHostPromiseRejectionTracker(runtime, track, NULL);
}

void faults_log_rejections(JSContext *js) {
    for (rejection_t *rejection; (rejection = STAILQ_FIRST(&unhandled));) {
        JSValue reason = JS_PromiseResult(js, rejection->promise);
        // First, since describing may run script, which changes the list.
        forget(js, rejection);
        const description_t fault = describe(js, reason);
        ESP_LOGE(TAG, "Unhandled rejection: %s %s", fault.summary ? fault.summary : "(no text)",
                 fault.stack ? fault.stack : "");
        JS_FreeCString(js, fault.summary);
        JS_FreeCString(js, fault.stack);
        JS_FreeValue(js, reason);
    }
}
