#include "values.h"

#include "hex.h"
#include "logic/utf8.h"
#include <string.h>

JSValue value_of_text(JSContext *js, const char *text, size_t length) {
    if (utf8_is_valid((const uint8_t *)text, length)) return JS_NewStringLen(js, text, length);
    uint8_t *repaired = js_malloc(js, 3 * length);
    if (!repaired) return JS_EXCEPTION;
    const size_t repaired_length = utf8_repair((const uint8_t *)text, length, repaired);
    const JSValue value = JS_NewStringLen(js, (const char *)repaired, repaired_length);
    js_free(js, repaired);
    return value;
}

bool define_field(JSContext *js, JSValueConst object, const char *name, JSValue value) {
    // Defined, not assigned: a header may be called __proto__.
    return !JS_IsException(value) && JS_DefinePropertyValueStr(js, object, name, value, JS_PROP_C_W_E) >= 0;
}

static bool define_item(JSContext *js, JSValueConst array, uint32_t index, JSValue value) {
    return !JS_IsException(value) &&
           JS_DefinePropertyValueUint32(js, array, index, value, JS_PROP_C_W_E) >= 0;
}

static JSValue convert(JSContext *js, const cJSON *json) {
    if (cJSON_IsString(json)) return value_of_text(js, json->valuestring, strlen(json->valuestring));
    if (cJSON_IsNumber(json)) return JS_NewNumber(js, json->valuedouble);
    if (cJSON_IsBool(json)) return JS_NewBool(js, cJSON_IsTrue(json));
    if (cJSON_IsNull(json)) return JS_NULL;

    const bool is_array = cJSON_IsArray(json);
    JSValue whole = is_array ? JS_NewArray(js) : JS_NewObject(js);
    uint32_t index = 0;
    for (const cJSON *child = json->child; child && !JS_IsException(whole); child = child->next) {
        JSValue part = convert(js, child);
        if (!(is_array ? define_item(js, whole, index++, part)
                       : define_field(js, whole, child->string, part))) {
            JS_FreeValue(js, whole);
            return JS_EXCEPTION;
        }
    }
    return whole;
}

JSValue value_of_json(JSContext *js, cJSON *json) {
    const JSValue value = convert(js, json);
    cJSON_Delete(json);
    return value;
}

JSValue value_of_digest(JSContext *js, const uint8_t *digest) {
    char hex[SHA256_HEX_SIZE];
    write_hex(hex, digest, SHA256_BYTES);
    return JS_NewString(js, hex);
}

static void free_bytes(JSRuntime *runtime, void *unused, void *bytes) {
    js_free_rt(runtime, bytes);
}

JSValue value_of_bytes(JSContext *js, uint8_t *bytes, size_t length) {
    // In two steps: when JS_NewUint8Array fails, it may or may not have freed the bytes.
    JSValue args[] = {JS_NewArrayBuffer(js, bytes, length, free_bytes, NULL, false), JS_UNDEFINED,
                      JS_UNDEFINED};
    if (JS_IsException(args[0])) {
        js_free(js, bytes);
        return JS_EXCEPTION;
    }
    const JSValue array = JS_NewTypedArray(js, 3, args, JS_TYPED_ARRAY_UINT8);
    JS_FreeValue(js, args[0]);
    return array;
}

const char *text_of_value(JSContext *js, JSValueConst value, size_t *length) {
    const char *text = JS_ToCStringLen(js, length, value);
    // Only ASCII is shared with the engine. Text with a surrogate in it is a copy, and so may be changed.
    if (text) utf8_replace_surrogates((uint8_t *)text, *length);
    return text;
}

static bool holds_nul(const char *json) {
    for (const char *escape = strchr(json, '\\'); escape; escape = strchr(escape + 2, '\\')) {
        if (strncmp(escape, "\\u0000", 6) == 0) return true;
    }
    return false;
}

cJSON *json_of_value(JSContext *js, JSValueConst value) {
    JSValue printed = JS_JSONStringify(js, value, JS_UNDEFINED, JS_UNDEFINED);
    const char *text = JS_ToCString(js, printed);
    cJSON *json = text && !holds_nul(text) ? cJSON_Parse(text) : NULL;
    JS_FreeCString(js, text);
    JS_FreeValue(js, printed);
    return json;
}
