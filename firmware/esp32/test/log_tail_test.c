#include "logic/log_tail.h"

#include <assert.h>
#include <stdio.h>
#include <string.h>

static void add(log_tail_t *tail, const char *text) {
    log_line_t line = {.uptime_ms = 7};
    log_line_fill(&line, 'W', "pump", text);
    log_tail_add(tail, &line);
}

static void keeps_the_last_lines_in_order(void) {
    log_tail_t tail = {0};
    char text[16];
    for (int number = 0; number < 30; number++) {
        snprintf(text, sizeof text, "%d", number);
        add(&tail, text);
    }
    for (int place = 0; place < TAIL_LINES; place++) {
        snprintf(text, sizeof text, "%d", 30 - TAIL_LINES + place);
        assert(strcmp(log_tail_at(&tail, place)->text, text) == 0);
    }
}

static void gives_nothing_of_memory_that_it_did_not_write(void) {
    log_tail_t tail;
    for (int filler = 0; filler < 256; filler++) {
        memset(&tail, filler, sizeof tail);
        for (int place = 0; place < TAIL_LINES; place++) assert(!log_tail_at(&tail, place));
    }
    memset(&tail, 0, sizeof tail);
    add(&tail, "whole");
    assert(log_tail_at(&tail, TAIL_LINES - 1));
    tail.lines[0].text[2] ^= 1;
    assert(!log_tail_at(&tail, TAIL_LINES - 1));
}

static void cuts_a_long_line_between_characters(void) {
    log_tail_t tail = {0};
    char text[301] = "";
    for (int count = 0; count < 100; count++) memcpy(text + 3 * count, "泵", 3);
    add(&tail, text);
    assert(strlen(log_tail_at(&tail, TAIL_LINES - 1)->text) == 198);
}

int main(void) {
    keeps_the_last_lines_in_order();
    gives_nothing_of_memory_that_it_did_not_write();
    cuts_a_long_line_between_characters();
}
