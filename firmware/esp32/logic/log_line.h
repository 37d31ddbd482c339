#pragma once

#include <stddef.h>
#include <stdint.h>

#define LOG_TAG_BYTES 32
#define LOG_TEXT_BYTES 1024
#define LOG_PRINTED_BYTES (LOG_TAG_BYTES + LOG_TEXT_BYTES + 32)

typedef struct {
    int64_t uptime_ms;
    char level;
    char tag[LOG_TAG_BYTES];
    char text[LOG_TEXT_BYTES];
} log_line_t;

/** Cuts the tag and the text to fit, between characters. */
void log_line_fill(log_line_t *line, char level, const char *tag, const char *text);

/** Takes apart the SDK's form, `W (1234) tag: text`, changing `printed`. Other text is kept whole. */
void log_line_parse(log_line_t *line, char *printed);

/** One line for a console, with no character that could steer a terminal. `out` holds LOG_PRINTED_BYTES. */
size_t log_line_print(const log_line_t *line, char *out);
