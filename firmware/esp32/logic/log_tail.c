#include "log_tail.h"

#include "utf8.h"
#include <string.h>

/** FNV-1a. */
static uint32_t check_of(const tail_line_t *line) {
    const uint8_t *bytes = (const uint8_t *)line;
    uint32_t hash = 2166136261u;
    for (size_t at = sizeof line->check; at < sizeof *line; at++) hash = (hash ^ bytes[at]) * 16777619u;
    return hash;
}

void log_tail_add(log_tail_t *tail, const log_line_t *line) {
    tail_line_t *kept = &tail->lines[tail->count++ % TAIL_LINES];
    memset(kept, 0, sizeof *kept);
    kept->uptime_ms = line->uptime_ms;
    kept->level = line->level;
    memcpy(kept->tag, line->tag, strlen(line->tag));
    memcpy(kept->text, line->text, utf8_cut(line->text, strlen(line->text), TAIL_TEXT_BYTES - 1));
    kept->check = check_of(kept);
}

const tail_line_t *log_tail_at(const log_tail_t *tail, size_t place) {
    const tail_line_t *line = &tail->lines[(tail->count % TAIL_LINES + place) % TAIL_LINES];
    return line->check == check_of(line) ? line : NULL;
}
