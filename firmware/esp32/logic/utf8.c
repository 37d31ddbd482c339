#include "utf8.h"

#include <string.h>

static const uint8_t REPLACEMENT[] = {0xEF, 0xBF, 0xBD};

/** Measures one character or, if it is bad, the longest start of one (Unicode 3.9, table 3-7). */
static size_t measure(const uint8_t *bytes, size_t length, bool *valid) {
    const uint8_t lead = bytes[0];
    *valid = lead < 0x80;
    if (lead < 0xC2 || lead > 0xF4) return 1;

    const size_t size = lead < 0xE0 ? 2 : lead < 0xF0 ? 3 : 4;
    uint8_t low = lead == 0xE0 ? 0xA0 : lead == 0xF0 ? 0x90 : 0x80;
    uint8_t high = lead == 0xED ? 0x9F : lead == 0xF4 ? 0x8F : 0xBF;
    for (size_t at = 1; at < size; at++) {
        if (at == length || bytes[at] < low || bytes[at] > high) return at;
        low = 0x80;
        high = 0xBF;
    }
    *valid = true;
    return size;
}

bool utf8_is_valid(const uint8_t *bytes, size_t length) {
    bool valid = true;
    for (size_t at = 0; at < length && valid;) at += measure(bytes + at, length - at, &valid);
    return valid;
}

size_t utf8_repair(const uint8_t *bytes, size_t length, uint8_t *out) {
    size_t written = 0;
    for (size_t at = 0; at < length;) {
        bool valid;
        const size_t size = measure(bytes + at, length - at, &valid);
        const size_t kept = valid ? size : sizeof REPLACEMENT;
        memcpy(out + written, valid ? bytes + at : REPLACEMENT, kept);
        written += kept;
        at += size;
    }
    return written;
}

void utf8_replace_surrogates(uint8_t *bytes, size_t length) {
    for (size_t at = 0; at + 2 < length; at++) {
        if (bytes[at] == 0xED && bytes[at + 1] >= 0xA0) memcpy(bytes + at, REPLACEMENT, sizeof REPLACEMENT);
    }
}

size_t utf8_cut(const char *text, size_t length, size_t limit) {
    if (length <= limit) return length;
    while (limit > 0 && ((uint8_t)text[limit] & 0xC0) == 0x80) limit--;
    return limit;
}
