#include "check.h"
#include "logic/utf8.h"

#define MARK "\xEF\xBF\xBD"

static const char *repaired(const uint8_t *bytes, size_t length) {
    static uint8_t out[64];
    out[utf8_repair(bytes, length, out)] = '\0';
    return (const char *)out;
}

static void good_text_is_kept(void) {
    CHECK(utf8_is_valid(BYTES("\xEF\xBB\xBFé你😀\xF4\x8F\xBF\xBF")));
    CHECK_TEXT(repaired(BYTES("\xEF\xBB\xBFé你😀")), "\xEF\xBB\xBFé你😀");
}

/** The examples of the Unicode Standard, tables 3-8 to 3-11. */
static void each_maximal_subpart_becomes_one_mark(void) {
    CHECK_TEXT(repaired(BYTES("\xC0\xAF\xE0\x80\xBF\xF0\x81\x82\x41")),
               MARK MARK MARK MARK MARK MARK MARK MARK "A");
    CHECK_TEXT(repaired(BYTES("\xED\xA0\x80\xED\xBF\xBF\xED\xAF\x41")),
               MARK MARK MARK MARK MARK MARK MARK MARK "A");
    CHECK_TEXT(repaired(BYTES("\xF4\x91\x92\x93\xFF\x41\x80\xBF\x42")),
               MARK MARK MARK MARK MARK "A" MARK MARK "B");
    CHECK_TEXT(repaired(BYTES("\xE1\x80\xE2\xF0\x91\x92\xF1\xBF\x41")), MARK MARK MARK MARK "A");
}

static void any_bytes_repair_to_valid_text(void) {
    for (int round = 0; round < 20000; round++) {
        const size_t length = 1 + random_below(8);
        uint8_t *bytes = malloc(length), *out = malloc(3 * length);
        CHECK(bytes && out);
        for (size_t at = 0; at < length; at++) bytes[at] = 0x70 + random_below(0x90);
        const size_t written = utf8_repair(bytes, length, out);
        CHECK(utf8_is_valid(out, written));
        CHECK(utf8_is_valid(bytes, length) == (written == length && memcmp(bytes, out, length) == 0));
        free(bytes);
        free(out);
    }
}

static void a_lone_surrogate_is_replaced_and_its_neighbour_is_not(void) {
    char text[] = "\xED\x9F\xBF\xED\xA0\xBD";
    utf8_replace_surrogates((uint8_t *)text, strlen(text));
    CHECK_TEXT(text, "\xED\x9F\xBF" MARK);
}

static void a_cut_splits_no_character(void) {
    const size_t expected[] = {0, 1, 1, 1, 1, 5, 5};
    for (size_t limit = 0; limit < 7; limit++) CHECK(utf8_cut("a😀", 5, limit) == expected[limit]);
}

int main(void) {
    RUN(good_text_is_kept);
    RUN(each_maximal_subpart_becomes_one_mark);
    RUN(any_bytes_repair_to_valid_text);
    RUN(a_lone_surrogate_is_replaced_and_its_neighbour_is_not);
    RUN(a_cut_splits_no_character);
}
