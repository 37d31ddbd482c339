/** What the parsers' headers name of ESP-IDF. `run` gives it in place of each of theirs. */
#pragma once

#include <stddef.h>
#include <string.h>

typedef struct esp_tls esp_tls_t;

static inline void esp_fill_random(void *bytes, size_t length) {
    memset(bytes, 0, length);
}
