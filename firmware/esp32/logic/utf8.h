#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

bool utf8_is_valid(const uint8_t *bytes, size_t length);

/** Copies the bytes with U+FFFD for each bad sequence, as WHATWG's decoder does. `out` holds 3 * length. */
size_t utf8_repair(const uint8_t *bytes, size_t length, uint8_t *out);

/** QuickJS encodes a lone surrogate as if it were a character. This puts U+FFFD in its place. */
void utf8_replace_surrogates(uint8_t *bytes, size_t length);

/** How many bytes to keep of a text so that it fits `limit` and splits no character. */
size_t utf8_cut(const char *text, size_t length, size_t limit);
