#pragma once

#include <stdint.h>
#include <stdio.h>

#define SHA256_BYTES 32
#define SHA256_HEX_SIZE (2 * SHA256_BYTES + 1)

/** In lower case. `out` holds 2 * length and a NUL. */
static inline void write_hex(char *out, const uint8_t *bytes, size_t length) {
    for (size_t at = 0; at < length; at++) snprintf(out + 2 * at, 3, "%02x", bytes[at]);
}
