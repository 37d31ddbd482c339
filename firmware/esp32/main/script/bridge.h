/** Turns tables of C functions into the script's `Host` (firmware/core/host.ts). */
#pragma once

#include "esp_err.h"
#include "quickjs.h"

/** One argument, valid during the call. */
typedef struct {
    int64_t number;
    union {
        const char *text;
        const uint8_t *bytes;
    };
    size_t length;
    JSValueConst value;
} arg_t;

typedef struct {
    const char *name;
    /**
     * A letter per argument. n: a number, not negative. t: text. s: text without NUL, so a C string.
     * b: bytes. f: bytes or text. v: any value.
     */
    const char *signature;
    JSValue (*run)(JSContext *js, const arg_t *args);
} call_t;

/** Each is one member of `Host`, and ends with an empty entry. */
extern const call_t system_calls[], clock_calls[], timer_calls[], utf8_calls[], codec_calls[], log_calls[],
    files_calls[], settings_calls[], gpio_calls[], slots_calls[], http_calls[], sockets_calls[],
    console_calls[], network_calls[];

JSValue bridge_create_host(JSContext *js);

/** Throws a `HostError`. */
JSValue fail(JSContext *js, const char *code, const char *format, ...) __attribute__((format(printf, 3, 4)));
/** Undefined for ESP_OK, and otherwise an `io` error that names the action. */
JSValue done_or_fail(JSContext *js, esp_err_t error, const char *action);
