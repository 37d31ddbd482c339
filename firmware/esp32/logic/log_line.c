#include "log_line.h"

#include "utf8.h"
#include <stdio.h>
#include <string.h>

static void copy_cut(char *out, size_t size, const char *text) {
    const size_t length = utf8_cut(text, strlen(text), size - 1);
    memcpy(out, text, length);
    out[length] = '\0';
}

void log_line_fill(log_line_t *line, char level, const char *tag, const char *text) {
    line->level = level;
    copy_cut(line->tag, sizeof line->tag, tag);
    copy_cut(line->text, sizeof line->text, text);
}

void log_line_parse(log_line_t *line, char *printed) {
    const bool has_level = printed[0] && strchr("EWIDV", printed[0]) && strncmp(printed + 1, " (", 2) == 0;
    char *time_end = has_level ? strstr(printed, ") ") : NULL;
    char *colon = time_end ? strchr(time_end, ':') : NULL;
    if (!colon) {
        log_line_fill(line, 'I', "sdk", printed);
        return;
    }
    *colon = '\0';
    // The Wi-Fi library puts no space after its tag.
    log_line_fill(line, printed[0] == 'V' ? 'D' : printed[0], time_end + 2,
                  colon + (colon[1] == ' ' ? 2 : 1));
}

size_t log_line_print(const log_line_t *line, char *out) {
    const size_t length = snprintf(out, LOG_PRINTED_BYTES, "%c (%lld) %s: %s\r\n", line->level,
                                   (long long)line->uptime_ms, line->tag, line->text);
    uint8_t *bytes = (uint8_t *)out;
    for (size_t at = 0; at < length - 2; at++) {
        const bool is_c1_control = bytes[at] == 0xC2 && bytes[at + 1] >= 0x80 && bytes[at + 1] < 0xA0;
        if (is_c1_control) bytes[at + 1] = ' ';
        if (is_c1_control || bytes[at] < 0x20 || bytes[at] == 0x7F) bytes[at] = ' ';
    }
    return length;
}
