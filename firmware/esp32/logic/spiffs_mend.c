#include "spiffs_mend.h"

#include "spiffs_pages.h"
#include <stdlib.h>

enum { DATA_BYTES = PAGE_BYTES - 5, MAX_PAGES = 0x10000 };

typedef struct {
    uint16_t id, span, page;
} index_t;

typedef struct {
    const spiffs_flash_t *flash;
    bool has_failed;
    /** By page. */
    uint16_t ids[MAX_PAGES];
    enum __attribute__((packed)) { UNCLAIMED, IN_USE, OUTDATED } uses[MAX_PAGES];
    /** By file id. */
    bool is_whole[ID_INDEX];
    /** Sorted, so that a file's are together, with its header first. */
    index_t indexes[MAX_PAGES];
    size_t index_count;
} survey_t;

static bool note_index(const uint8_t *index, size_t page, void *context) {
    survey_t *survey = context;
    survey->indexes[survey->index_count++] = (index_t){u16_at(index), u16_at(index + SPAN_AT), page};
    return true;
}

static int compare_indexes(const void *left, const void *right) {
    const index_t *a = left, *b = right;
    return a->id != b->id ? a->id - b->id : a->span != b->span ? a->span - b->span : a->page - b->page;
}

static void read_page(survey_t *survey, size_t page, uint8_t *bytes) {
    if (!survey->flash->read(page * PAGE_BYTES, bytes, PAGE_BYTES)) survey->has_failed = true;
}

static void read_ids(survey_t *survey) {
    for (size_t first = 0; first < survey->flash->blocks * PAGES_PER_BLOCK; first += PAGES_PER_BLOCK) {
        uint8_t list[PAGE_BYTES] = {0};
        read_page(survey, first, list);
        for (size_t at = 1; at < PAGES_PER_BLOCK; at++) survey->ids[first + at] = u16_at(list + (at - 1) * 2);
    }
}

/** A copy is written before it is listed. Blocks fill in order, so it lies in a first free page. */
static void find_unlisted_copies(survey_t *survey) {
    for (size_t page = 1; page < survey->flash->blocks * PAGES_PER_BLOCK; page++) {
        if (survey->ids[page] != ID_FREE || survey->ids[page - 1] == ID_FREE) continue;
        uint8_t bytes[PAGE_BYTES] = {0};
        read_page(survey, page, bytes);
        if (!is_erased(bytes, sizeof bytes)) survey->uses[page] = OUTDATED;
    }
}

static size_t table_start(const uint8_t *index) {
    return is_header(index) ? HEADER_TABLE_AT : TABLE_AT;
}

static bool reaches_data(const survey_t *survey, const uint8_t *index, size_t entry_at) {
    return survey->ids[u16_at(index + entry_at)] == (u16_at(index) & ~ID_INDEX);
}

/** Ranks a copy of an index page by the data pages that it reaches, and then by the size that it gives. */
static uint64_t worth(survey_t *survey, const index_t *copy) {
    uint8_t index[PAGE_BYTES] = {0};
    read_page(survey, copy->page, index);
    uint64_t reached = 0;
    for (size_t at = table_start(index); at + 1 < PAGE_BYTES; at += 2)
        reached += reaches_data(survey, index, at);
    return reached << 32 | (is_header(index) ? size_in(index) : 0);
}

/** Leaves one copy of each index page in the list. */
static void choose_copies(survey_t *survey) {
    size_t kept = 0;
    for (size_t at = 0; at < survey->index_count; at++) {
        const index_t copy = survey->indexes[at];
        index_t *rival = kept > 0 ? &survey->indexes[kept - 1] : NULL;
        if (!rival || rival->id != copy.id || rival->span != copy.span) {
            survey->indexes[kept++] = copy;
        } else if (worth(survey, rival) > worth(survey, &copy)) {
            survey->uses[copy.page] = OUTDATED;
        } else {
            survey->uses[rival->page] = OUTDATED;
            *rival = copy;
        }
    }
    survey->index_count = kept;
}

static bool list_page(const survey_t *survey, size_t page, uint16_t id) {
    const size_t at = page / PAGES_PER_BLOCK * SPIFFS_BLOCK_BYTES + (page % PAGES_PER_BLOCK - 1) * 2;
    return !survey->has_failed && survey->flash->write(at, (uint8_t[]){id & 0xFF, id >> 8}, 2);
}

static void replace_index(survey_t *survey, size_t old_page, const uint8_t *index) {
    for (size_t page = 0; page < MAX_PAGES && !survey->has_failed; page++) {
        if (survey->ids[page] != ID_FREE || survey->uses[page] != UNCLAIMED) continue;
        survey->has_failed = !survey->flash->write(page * PAGE_BYTES, index, PAGE_BYTES) ||
                             !list_page(survey, page, u16_at(index));
        survey->uses[page] = IN_USE;
        survey->uses[old_page] = OUTDATED;
        return;
    }
}

/** Claims the pages that hold the file with this header, up to its size. False if one is missing. */
static bool claim_file(survey_t *survey, const index_t *header) {
    const index_t *end = survey->indexes + survey->index_count;
    size_t pages_left = 0;
    for (const index_t *part = header; part == header || pages_left > 0; part++) {
        if (part == end || part->id != header->id || part->span != part - header) return false;
        uint8_t index[PAGE_BYTES] = {0};
        read_page(survey, part->page, index);
        survey->uses[part->page] = IN_USE;
        if (part == header) pages_left = ((uint64_t)size_in(index) + DATA_BYTES - 1) / DATA_BYTES;
        size_t at = table_start(index);
        for (; at + 1 < PAGE_BYTES && pages_left > 0; at += 2, pages_left--) {
            if (!reaches_data(survey, index, at)) return false;
            survey->uses[u16_at(index + at)] = IN_USE;
        }
        // An append fills these entries in place, before it writes the size. The next would garble them.
        if (part != header && at < PAGE_BYTES && !is_erased(index + at, PAGE_BYTES - at)) {
            memset(index + at, 0xFF, PAGE_BYTES - at);
            replace_index(survey, part->page, index);
        }
    }
    return true;
}

static bool is_left_over(const survey_t *survey, size_t page) {
    const uint16_t id = survey->ids[page];
    if (survey->uses[page] != UNCLAIMED) return survey->uses[page] == OUTDATED;
    return id != 0 && id != ID_FREE && survey->is_whole[id & ~ID_INDEX];
}

size_t spiffs_mend(const spiffs_flash_t *flash) {
    survey_t *survey = flash->blocks * PAGES_PER_BLOCK <= MAX_PAGES ? calloc(1, sizeof *survey) : NULL;
    if (!survey) return 0;
    survey->flash = flash;
    survey->has_failed = !spiffs_each_index(flash, note_index, survey);
    read_ids(survey);
    find_unlisted_copies(survey);
    qsort(survey->indexes, survey->index_count, sizeof(index_t), compare_indexes);
    choose_copies(survey);
    for (const index_t *index = survey->indexes; index < survey->indexes + survey->index_count; index++) {
        if (index->span == 0) survey->is_whole[index->id & ~ID_INDEX] = claim_file(survey, index);
    }

    size_t deleted = 0;
    // An id of 0 in the block's list is how SPIFFS itself deletes a page.
    for (size_t page = 0; page < MAX_PAGES; page++)
        deleted += is_left_over(survey, page) && list_page(survey, page, 0);
    free(survey);
    return deleted;
}
