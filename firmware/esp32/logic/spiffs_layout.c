#include "spiffs_layout.h"

#include <string.h>

/** A block's first page lists the ids of the others, and ends in a marker and an erase count. */
enum {
    PAGE_BYTES = 256,
    LISTED_PAGES = 15,
    MARKS_AT = 252,
    MARKS_BYTES = 4,
    MARKER_BASE = 0x0529 ^ PAGE_BYTES
};
enum { ID_FREE = 0xFFFF, ID_INDEX = 0x8000 };
/** A file's header page. Flags are active low: a live page is final, and neither deleted nor being deleted.
 */
enum {
    SPAN_AT = 2,
    FLAGS_AT = 4,
    SIZE_AT = 8,
    NAME_AT = 13,
    NAME_BYTES = 64,
    FLAGS_MASK = 0xC2,
    LIVE = 0xC0
};
enum { SHORT_NAME_BYTES = 32, SHORT_PAGE_TABLE_AT = 49 };

typedef bool (*header_visitor_t)(const uint8_t *header, void *context);

static uint16_t u16_at(const uint8_t *bytes) {
    return bytes[0] | bytes[1] << 8;
}

/** Visits each file's header for as long as the visitor says true. */
static bool each_header(const spiffs_flash_t *flash, header_visitor_t visit, void *context) {
    for (size_t block = 0; block < flash->blocks; block++) {
        const size_t start = block * SPIFFS_BLOCK_BYTES;
        uint8_t ids[LISTED_PAGES * 2];
        if (!flash->read(start, ids, sizeof ids)) return false;
        for (size_t page = 0; page < LISTED_PAGES; page++) {
            const uint16_t id = u16_at(ids + page * 2);
            if (id == ID_FREE || !(id & ID_INDEX)) continue;
            uint8_t header[NAME_AT + NAME_BYTES];
            if (!flash->read(start + (page + 1) * PAGE_BYTES, header, sizeof header)) return false;
            const bool live = u16_at(header) == id && (header[FLAGS_AT] & FLAGS_MASK) == LIVE;
            if (live && u16_at(header + SPAN_AT) == 0 && !visit(header, context)) return true;
        }
    }
    return true;
}

typedef struct {
    spiffs_visitor_t visit;
    void *context;
} listing_t;

static bool list_file(const uint8_t *header, void *context) {
    const listing_t *listing = context;
    const uint32_t size = u16_at(header + SIZE_AT) | (uint32_t)u16_at(header + SIZE_AT + 2) << 16;
    if (memchr(header + NAME_AT, 0, NAME_BYTES)) {
        listing->visit((const char *)header + NAME_AT, size == UINT32_MAX ? 0 : size, listing->context);
    }
    return true;
}

bool spiffs_list(const spiffs_flash_t *flash, spiffs_visitor_t visit, void *context) {
    return each_header(flash, list_file, &(listing_t){visit, context});
}

static bool judge_name_length(const uint8_t *header, void *context) {
    bool *is_short = context;
    // Where short names have their first page number, never 0, long ones have the name's padding.
    *is_short = memchr(header + NAME_AT, 0, SHORT_NAME_BYTES) && u16_at(header + SHORT_PAGE_TABLE_AT) != 0;
    return false;
}

bool spiffs_has_short_names(const spiffs_flash_t *flash) {
    bool is_short = false;
    each_header(flash, judge_name_length, &is_short);
    return is_short;
}

static void make_marks(const spiffs_flash_t *flash, size_t block, uint8_t *marks) {
    const uint16_t marker = MARKER_BASE ^ (flash->blocks - block);
    memcpy(marks, (uint8_t[MARKS_BYTES]){marker & 0xFF, marker >> 8, 0, 0}, MARKS_BYTES);
}

/** Erased, but for marks that may have been written, or half written. */
static bool is_blank(const spiffs_flash_t *flash, size_t block) {
    uint8_t bytes[SPIFFS_BLOCK_BYTES], marks[MARKS_BYTES];
    if (!flash->read(block * SPIFFS_BLOCK_BYTES, bytes, sizeof bytes)) return false;
    make_marks(flash, block, marks);
    for (size_t at = 0; at < MARKS_BYTES; at++) bytes[MARKS_AT + at] |= ~marks[at];
    return bytes[0] == 0xFF && memcmp(bytes, bytes + 1, sizeof bytes - 1) == 0;
}

bool spiffs_format_if_blank(const spiffs_flash_t *flash) {
    for (size_t block = 0; block < flash->blocks; block++) {
        if (!is_blank(flash, block)) return false;
    }
    for (size_t block = 0; block < flash->blocks; block++) {
        uint8_t marks[MARKS_BYTES];
        make_marks(flash, block, marks);
        if (!flash->write(block * SPIFFS_BLOCK_BYTES + MARKS_AT, marks, sizeof marks)) return false;
    }
    return true;
}
