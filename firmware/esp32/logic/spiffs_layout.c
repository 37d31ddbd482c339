#include "spiffs_layout.h"

#include "spiffs_pages.h"
#include <string.h>

bool spiffs_each_index(const spiffs_flash_t *flash, index_visitor_t visit, void *context) {
    for (size_t block = 0; block < flash->blocks; block++) {
        uint8_t ids[(PAGES_PER_BLOCK - 1) * 2];
        if (!flash->read(block * SPIFFS_BLOCK_BYTES, ids, sizeof ids)) return false;
        for (size_t at = 0; at < sizeof ids; at += 2) {
            const uint16_t id = u16_at(ids + at);
            if (id == ID_FREE || !(id & ID_INDEX)) continue;
            const size_t page = block * PAGES_PER_BLOCK + 1 + at / 2;
            uint8_t index[PAGE_BYTES];
            if (!flash->read(page * PAGE_BYTES, index, sizeof index)) return false;
            const bool is_live = u16_at(index) == id && (index[FLAGS_AT] & FLAGS_MASK) == LIVE;
            if (is_live && !visit(index, page, context)) return true;
        }
    }
    return true;
}

typedef struct {
    spiffs_visitor_t visit;
    void *context;
} listing_t;

static bool list_file(const uint8_t *index, size_t page, void *context) {
    const listing_t *listing = context;
    if (is_header(index) && memchr(index + NAME_AT, 0, NAME_BYTES)) {
        listing->visit((const char *)index + NAME_AT, size_in(index), listing->context);
    }
    return true;
}

bool spiffs_list(const spiffs_flash_t *flash, spiffs_visitor_t visit, void *context) {
    return spiffs_each_index(flash, list_file, &(listing_t){visit, context});
}

static bool judge_name_length(const uint8_t *header, size_t page, void *context) {
    if (!is_header(header)) return true;
    bool *is_short = context;
    // Where short names have their first page number, never 0, long ones have the name's padding.
    *is_short = memchr(header + NAME_AT, 0, SHORT_NAME_BYTES) && u16_at(header + SHORT_PAGE_TABLE_AT) != 0;
    return false;
}

bool spiffs_has_short_names(const spiffs_flash_t *flash) {
    bool is_short = false;
    spiffs_each_index(flash, judge_name_length, &is_short);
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
    return is_erased(bytes, sizeof bytes);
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
