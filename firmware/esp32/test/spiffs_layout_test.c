#include "spiffs_memory.h"

static void only_live_headers_are_listed(void) {
    erase();
    put_header(0, 1, "/a", 64, 70000);
    put_header(0, 2, "/deleted", 64, 1)[4] = DELETED;
    put_header(0, 3, "/unfinished", 64, 1)[4] = UNFINISHED;
    put_header(1, 1, "/going", 64, 1)[4] = BEING_DELETED;
    put_header(1, 2, "/second index page", 64, 1)[2] = 1;
    memset(put_header(2, 1, "", 64, 1) + 13, 'x', 64);
    put_header(3, 15, "/never written", 64, UINT32_MAX);
    char text[256] = "";
    CHECK(spiffs_list(&FLASH, note_file, text));
    CHECK_TEXT(text, "/a=70000 /never written=0 ");
}

static void the_name_length_is_told_from_a_header(void) {
    erase();
    CHECK(!spiffs_has_short_names(&FLASH));
    put_header(2, 1, "/memory/MEMORY.md", 32, 5);
    CHECK(spiffs_has_short_names(&FLASH));
    put_header(2, 1, "/memory/MEMORY.md", 64, 5);
    CHECK(!spiffs_has_short_names(&FLASH));
    put_header(2, 1, "/sessions/tg_a_name_that_runs_over_the_short_table.jsonl", 64, 5);
    CHECK(!spiffs_has_short_names(&FLASH));
}

static void formatting_is_finished_after_a_power_cut_at_any_byte(void) {
    for (size_t cut = 0; cut < BLOCKS * 4; cut++) {
        erase();
        power_left = cut;
        CHECK(!spiffs_format_if_blank(&FLASH));
        power_left = SIZE_MAX;
        CHECK(spiffs_format_if_blank(&FLASH));
        // 0x20140529 ^ 256 ^ the number of blocks left, then an erase count of 0.
        CHECK(memcmp(memory + 252, "\x2D\x04\0\0", 4) == 0);
        CHECK(memcmp(memory + 3 * SPIFFS_BLOCK_BYTES + 252, "\x28\x04\0\0", 4) == 0);
    }
}

static void one_foreign_byte_anywhere_prevents_formatting(void) {
    for (size_t at = 0; at < sizeof memory; at++) {
        const size_t in_block = at % SPIFFS_BLOCK_BYTES;
        if (in_block == 254 || in_block == 255) continue;
        erase();
        memory[at] = 0;
        CHECK(!spiffs_format_if_blank(&FLASH));
        CHECK(power_left == SIZE_MAX);
    }
}

int main(void) {
    RUN(only_live_headers_are_listed);
    RUN(the_name_length_is_told_from_a_header);
    RUN(formatting_is_finished_after_a_power_cut_at_any_byte);
    RUN(one_foreign_byte_anywhere_prevents_formatting);
}
