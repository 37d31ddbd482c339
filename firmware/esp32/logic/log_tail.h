/** The log's last lines, for memory that outlasts a crash and holds anything at all after a power cut. */
#pragma once

#include "log_line.h"

#define TAIL_LINES 12
#define TAIL_TEXT_BYTES 200

typedef struct {
    /** Of all that follows. */
    uint32_t check;
    int64_t uptime_ms;
    char level;
    char tag[LOG_TAG_BYTES];
    char text[TAIL_TEXT_BYTES];
} tail_line_t;

typedef struct {
    uint32_t count;
    tail_line_t lines[TAIL_LINES];
} log_tail_t;

void log_tail_add(log_tail_t *tail, const log_line_t *line);

/** Place 0 is the oldest. NULL where no line was written whole. */
const tail_line_t *log_tail_at(const log_tail_t *tail, size_t place);
