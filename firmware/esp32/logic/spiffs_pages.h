/** The format of SPIFFS pages, for the two files that read them. */
#pragma once

#include "spiffs_layout.h"
#include <string.h>

/** A block's first page lists the ids of the others, and ends in a marker and an erase count. */
enum {
    PAGE_BYTES = 256,
    PAGES_PER_BLOCK = 16,
    MARKS_AT = 252,
    MARKS_BYTES = 4,
    MARKER_BASE = 0x0529 ^ PAGE_BYTES
};
enum { ID_FREE = 0xFFFF, ID_INDEX = 0x8000 };
/** An index page. Flags are active low: a live page is final, and neither deleted nor being deleted. */
enum { SPAN_AT = 2, FLAGS_AT = 4, FLAGS_MASK = 0xC2, LIVE = 0xC0, TABLE_AT = 8 };
/** The index page of span 0 is the file's header. */
enum { SIZE_AT = 8, NAME_AT = 13, NAME_BYTES = 64, HEADER_TABLE_AT = 81 };
enum { SHORT_NAME_BYTES = 32, SHORT_PAGE_TABLE_AT = 49 };

typedef bool (*index_visitor_t)(const uint8_t *index, size_t page, void *context);

static inline uint16_t u16_at(const uint8_t *bytes) {
    return bytes[0] | bytes[1] << 8;
}

static inline bool is_erased(const uint8_t *bytes, size_t length) {
    return bytes[0] == 0xFF && memcmp(bytes, bytes + 1, length - 1) == 0;
}

static inline bool is_header(const uint8_t *index) {
    return u16_at(index + SPAN_AT) == 0;
}

static inline uint32_t size_in(const uint8_t *header) {
    const uint32_t size = u16_at(header + SIZE_AT) | (uint32_t)u16_at(header + SIZE_AT + 2) << 16;
    return size == UINT32_MAX ? 0 : size;
}

/** Visits each live index page for as long as the visitor says true. False if the flash cannot be read. */
bool spiffs_each_index(const spiffs_flash_t *flash, index_visitor_t visit, void *context);
