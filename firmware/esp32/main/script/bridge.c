#include "bridge.h"

#include "values.h"
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#define MAX_ARGS 4
#define CALLS_PER_GROUP 16
#define LARGEST_NUMBER 9007199254740991.0

static const struct {
    const char *name;
    const call_t *calls;
} GROUPS[] = {
    {"system", system_calls},   {"clock", clock_calls},       {"timer", timer_calls},
    {"utf8", utf8_calls},       {"codec", codec_calls},       {"log", log_calls},
    {"files", files_calls},     {"settings", settings_calls}, {"gpio", gpio_calls},
    {"slots", slots_calls},     {"http", http_calls},         {"sockets", sockets_calls},
    {"console", console_calls}, {"network", network_calls},
};

JSValue fail(JSContext *js, const char *code, const char *format, ...) {
    char message[160];
    va_list values;
    va_start(values, format);
    vsnprintf(message, sizeof message, format, values);
    va_end(values);

    JSValue error = JS_NewError(js);
    if (JS_IsException(error)) return error;
    if (define_field(js, error, "message", value_of_text(js, message, strlen(message))) &&
        define_field(js, error, "code", JS_NewString(js, code))) {
        return JS_Throw(js, error);
    }
    JS_FreeValue(js, error);
    return JS_EXCEPTION;
}

JSValue done_or_fail(JSContext *js, esp_err_t error, const char *action) {
    return error == ESP_OK ? JS_UNDEFINED : fail(js, "io", "%s failed: %s.", action, esp_err_to_name(error));
}

static bool read_bytes(JSContext *js, arg_t *arg) {
    if (JS_GetTypedArrayType(arg->value) != JS_TYPED_ARRAY_UINT8) return false;
    arg->bytes = JS_GetUint8Array(js, &arg->length, arg->value);
    return arg->bytes != NULL;
}

static bool read_text(JSContext *js, arg_t *arg) {
    if (JS_IsString(arg->value)) arg->text = text_of_value(js, arg->value, &arg->length);
    return arg->text != NULL;
}

static bool read_number(JSContext *js, arg_t *arg) {
    double number;
    if (!JS_IsNumber(arg->value) || JS_ToFloat64(js, &number, arg->value) != 0 || !(number >= 0))
        return false;
    arg->number = (int64_t)(number < LARGEST_NUMBER ? number : LARGEST_NUMBER);
    return true;
}

static bool read_arg(JSContext *js, char kind, arg_t *arg) {
    switch (kind) {
    case 'n':
        return read_number(js, arg);
    case 't':
        return read_text(js, arg);
    case 's':
        return read_text(js, arg) && strlen(arg->text) == arg->length;
    case 'b':
        return read_bytes(js, arg);
    case 'f':
        return read_text(js, arg) || read_bytes(js, arg);
    default:
        return true;
    }
}

/** QuickJS pads `values` with undefined up to the function's length. */
static JSValue dispatch(JSContext *js, JSValueConst self, int count, JSValueConst *values, int index) {
    const call_t *call = &GROUPS[index / CALLS_PER_GROUP].calls[index % CALLS_PER_GROUP];
    arg_t args[MAX_ARGS] = {0};
    int read = 0;
    bool valid = true;
    for (; call->signature[read] && valid; read++) {
        args[read].value = values[read];
        valid = read_arg(js, call->signature[read], &args[read]);
    }
    const JSValue result = valid ? call->run(js, args)
                                 : fail(js, "invalid", "Argument %d of %s is not valid.", read, call->name);
    for (int at = 0; at < read; at++) {
        if (JS_IsString(args[at].value)) JS_FreeCString(js, args[at].text);
    }
    return result;
}

JSValue bridge_create_host(JSContext *js) {
    JSValue host = JS_NewObject(js);
    for (size_t group = 0; group < sizeof GROUPS / sizeof *GROUPS; group++) {
        JSValue object = JS_NewObject(js);
        int index = group * CALLS_PER_GROUP;
        for (const call_t *call = GROUPS[group].calls; call->name; call++, index++) {
            JSValue function = JS_NewCFunctionMagic(js, dispatch, call->name, strlen(call->signature),
                                                    JS_CFUNC_generic_magic, index);
            JS_SetPropertyStr(js, object, call->name, function);
        }
        JS_SetPropertyStr(js, host, GROUPS[group].name, object);
    }
    return host;
}
