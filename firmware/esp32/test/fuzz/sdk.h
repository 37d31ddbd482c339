/** What the parsers' headers name of ESP-IDF and QuickJS. `run` gives it in place of each of theirs. */
#pragma once

#include <stddef.h>
#include <string.h>

typedef struct esp_tls esp_tls_t;
typedef struct JSContext JSContext;
typedef int JSValue, JSValueConst, portMUX_TYPE;

static inline void esp_fill_random(void *bytes, size_t length) {
    memset(bytes, 0, length);
}
