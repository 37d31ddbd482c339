#include "logic/spiffs_mend.h"
#include "spiffs_memory.h"

/** The tests are of file 1, whose data pages are in block 0. */
static uint8_t *listing_of(size_t page) {
    return memory + page / 16 * SPIFFS_BLOCK_BYTES + (page % 16 - 1) * 2;
}

static void put_data(size_t page) {
    memcpy(listing_of(page), "\1\0", 2);
}

static bool is_deleted(size_t page) {
    return memcmp(listing_of(page), "\0\0", 2) == 0;
}

/** Every entry of its table points to the one data page. */
static uint8_t *put_index(size_t block, uint8_t span, const char *name, uint32_t size, uint8_t data_page) {
    uint8_t *index = put_header(block, 1, name, 64, size);
    index[2] = span;
    for (size_t at = span ? 8 : 81; at < 255; at += 2) memcpy(index + at, (uint8_t[]){data_page, 0}, 2);
    return index;
}

static const char *listed(void) {
    static char text[256];
    text[0] = '\0';
    CHECK(spiffs_list(&FLASH, note_file, text));
    return text;
}

static void start(void) {
    erase();
    put_data(5);
}

static void a_sound_partition_is_not_written(void) {
    start();
    put_index(1, 0, "/long", 87 * 251 + 1, 5);
    memset(put_index(2, 1, "", 0, 5) + 10, 0xFF, 246);
    put_header(3, 2, "/empty", 64, UINT32_MAX);
    CHECK(spiffs_mend(&FLASH) == 0 && power_left == SIZE_MAX);
}

static void a_file_cut_in_a_rename_keeps_one_name_and_its_data(void) {
    start();
    put_index(1, 0, "/draft", 9, 5);
    put_index(2, 0, "/renamed", 9, 5);
    CHECK(spiffs_mend(&FLASH) == 1 && !is_deleted(5));
    CHECK_TEXT(listed(), "/renamed=9 ");
}

static void the_header_that_reaches_most_is_kept_wherever_it_lies(void) {
    for (size_t best = 1; best <= 3; best++) {
        start();
        put_index(best, 0, "/best", 20, 5);
        put_index(best % 3 + 1, 0, "/shorter", 9, 5);
        put_index((best + 1) % 3 + 1, 0, "/points to a deleted page", 30, 6);
        CHECK(spiffs_mend(&FLASH) == 2);
        CHECK_TEXT(listed(), "/best=20 ");
    }
}

static void what_a_cut_append_left_past_the_size_is_deleted(void) {
    start();
    put_index(1, 0, "/full", 87 * 251, 5);
    put_index(2, 1, "", 0, 6);
    put_data(6);
    put_data(7);
    CHECK(spiffs_mend(&FLASH) == 3);
    CHECK(is_deleted(6) && is_deleted(7) && is_deleted(2 * 16 + 1) && !is_deleted(5));
}

static void an_index_with_entries_past_the_size_is_replaced_whenever_the_power_fails(void) {
    for (size_t cut = 0; cut <= 256 + 2 * 2; cut += 2) {
        start();
        put_index(1, 0, "/long", 87 * 251 + 1, 5);
        put_index(2, 1, "", 0, 5);
        power_left = cut;
        spiffs_mend(&FLASH);
        power_left = SIZE_MAX;
        spiffs_mend(&FLASH);

        size_t copies = 0;
        for (size_t page = 1; page < BLOCKS * 16; page++) {
            const uint8_t *index = memory + page * 256;
            if (page % 16 == 0 || is_deleted(page) || memcmp(index, "\1\x80\1\0", 4) != 0) continue;
            CHECK(memcmp(index + 8, "\5\0\xFF\xFF", 4) == 0);
            copies++;
        }
        CHECK(copies == 1 && !is_deleted(5));
    }
}

static void a_page_that_was_written_but_not_listed_is_not_left_free(void) {
    start();
    memory[6 * 256 + 200] = 0;
    memory[(16 + 1) * 256] = 1;
    CHECK(spiffs_mend(&FLASH) == 2 && is_deleted(6) && is_deleted(16 + 1));
}

static void a_damaged_file_keeps_all_its_data(void) {
    start();
    put_index(1, 0, "/lacks a data page", 9, 6);
    CHECK(spiffs_mend(&FLASH) == 0);

    start();
    put_data(7);
    put_index(1, 0, "/lacks an index page", 87 * 251 + 1, 5);
    put_index(2, 2, "", 0, 5);
    CHECK(spiffs_mend(&FLASH) == 0);
}

static void mending_noise_twice_changes_nothing_more(void) {
    for (int round = 0; round < 100; round++) {
        start();
        for (size_t block = 0; block < BLOCKS; block++) {
            uint8_t *index =
                put_index(block, random_below(2), "/noise", random_below(UINT32_MAX) >> random_below(32), 5);
            for (int count = 0; count < 3; count++) index[81 + random_below(175)] = random_below(256);
        }
        spiffs_mend(&FLASH);
        CHECK(spiffs_mend(&FLASH) == 0);
    }
}

int main(void) {
    RUN(a_sound_partition_is_not_written);
    RUN(a_file_cut_in_a_rename_keeps_one_name_and_its_data);
    RUN(the_header_that_reaches_most_is_kept_wherever_it_lies);
    RUN(what_a_cut_append_left_past_the_size_is_deleted);
    RUN(an_index_with_entries_past_the_size_is_replaced_whenever_the_power_fails);
    RUN(a_page_that_was_written_but_not_listed_is_not_left_free);
    RUN(a_damaged_file_keeps_all_its_data);
    RUN(mending_noise_twice_changes_nothing_more);
}
