/** Conversions between the script's values and C's. Those that give a JSValue may give an exception. */
#pragma once

#include "cJSON.h"
#include "quickjs.h"

/** Bad UTF-8 becomes U+FFFD, so bytes from outside are safe here. */
JSValue value_of_text(JSContext *js, const char *text, size_t length);
/** Frees `json`. */
JSValue value_of_json(JSContext *js, cJSON *json);
JSValue value_of_digest(JSContext *js, const uint8_t *digest);
/** Takes over memory from js_malloc. */
JSValue value_of_bytes(JSContext *js, uint8_t *bytes, size_t length);
/** Takes over `value`. False if it is an exception, or one is thrown. */
bool define_field(JSContext *js, JSValueConst object, const char *name, JSValue value);

/** Valid UTF-8, to be freed with JS_FreeCString, or NULL. */
const char *text_of_value(JSContext *js, JSValueConst value, size_t *length);
/** The caller's to delete. NULL if the value is not JSON, or holds a NUL, at which a C string would end. */
cJSON *json_of_value(JSContext *js, JSValueConst value);
