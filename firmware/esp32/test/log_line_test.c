#include "check.h"
#include "logic/log_line.h"
#include "logic/utf8.h"

static char printed[LOG_PRINTED_BYTES];

static const char *reprinted(const char *text) {
    char copy[128];
    log_line_t line = {.uptime_ms = 7};
    log_line_parse(&line, strcpy(copy, text));
    log_line_print(&line, printed);
    return printed;
}

static void the_sdks_lines_are_taken_apart(void) {
    CHECK_TEXT(reprinted("W (1234) esp-tls: failed: (5) x"), "W (7) esp-tls: failed: (5) x\r\n");
    CHECK_TEXT(reprinted("I (88) wifi:state: init -> auth"), "I (7) wifi: state: init -> auth\r\n");
    CHECK_TEXT(reprinted("V (1) tag:"), "D (7) tag: \r\n");
}

static void other_text_is_kept_whole(void) {
    CHECK_TEXT(reprinted("Error (5) here: no"), "I (7) sdk: Error (5) here: no\r\n");
    CHECK_TEXT(reprinted("E (12"), "I (7) sdk: E (12\r\n");
    CHECK_TEXT(reprinted(""), "I (7) sdk: \r\n");
}

static void text_cannot_steer_a_terminal_or_start_a_line(void) {
    CHECK_TEXT(reprinted("I (1) t: a\n@mimi:\x1B[2J\xC2\x9B\x7Fé"), "I (7) t: a @mimi: [2J   é\r\n");
}

static void the_longest_line_is_cut_between_characters_and_still_ends(void) {
    char text[2 * LOG_TEXT_BYTES + 1] = "";
    for (size_t at = 0; at < sizeof text - 1; at += 4) memcpy(text + at, "😀", 4);
    log_line_t line = {.uptime_ms = INT64_MAX};
    log_line_fill(&line, 'E', text, text);
    const size_t length = log_line_print(&line, printed);
    CHECK(strlen(line.text) == LOG_TEXT_BYTES - 4 && strlen(line.tag) == LOG_TAG_BYTES - 4);
    CHECK(length == strlen(printed) && printed[length - 1] == '\n');
    CHECK(utf8_is_valid((const uint8_t *)printed, length));
}

int main(void) {
    RUN(the_sdks_lines_are_taken_apart);
    RUN(other_text_is_kept_whole);
    RUN(text_cannot_steer_a_terminal_or_start_a_line);
    RUN(the_longest_line_is_cut_between_characters_and_still_ends);
}
