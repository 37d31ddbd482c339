#include "log.h"

#include "clock.h"
#include "console.h"
#include "esp_attr.h"
#include "esp_heap_caps.h"
#include "esp_log.h"
#include "events.h"
#include "freertos/semphr.h"
#include "logic/log_tail.h"
#include "script/bridge.h"
#include "script/values.h"
#include <stdio.h>
#include <string.h>
#include <sys/param.h>

#define RING_LINES 256

/** The buffers are here and not on the stack, as the SDK logs from tasks that have little. */
static struct {
    log_line_t lines[RING_LINES];
    int64_t last_seq;
    /** The Wi-Fi library prints a line in several calls. */
    char unfinished[LOG_TEXT_BYTES];
    char printed[LOG_PRINTED_BYTES];
    log_tail_t before_reset;
} * ring;
static SemaphoreHandle_t lock;
/** A crash gives no time to send its last lines, but leaves this memory as it is. */
static RTC_NOINIT_ATTR log_tail_t tail;

static log_line_t *add_line(void) {
    log_line_t *line = &ring->lines[++ring->last_seq % RING_LINES];
    line->uptime_ms = uptime_ms();
    return line;
}

static void publish_line(const log_line_t *line) {
    log_tail_add(&tail, line);
    console_print_log(ring->printed, log_line_print(line, ring->printed));
}

static int take_sdk_output(const char *format, va_list values) {
    xSemaphoreTake(lock, portMAX_DELAY);
    char *text = ring->unfinished;
    const size_t held = strlen(text);
    const int added = vsnprintf(text + held, sizeof ring->unfinished - held, format, values);
    size_t length = strlen(text);
    const bool is_whole = length == sizeof ring->unfinished - 1 || (length > 0 && text[length - 1] == '\n');
    if (is_whole) {
        while (length > 0 && strchr("\r\n", text[length - 1])) text[--length] = '\0';
        if (length > 0) {
            log_line_t *line = add_line();
            log_line_parse(line, text);
            publish_line(line);
        }
        text[0] = '\0';
    }
    xSemaphoreGive(lock);
    if (is_whole) events_raise(SIGNAL_LOG);
    return added;
}

void log_start(void) {
    ring = heap_caps_calloc(1, sizeof *ring, MALLOC_CAP_SPIRAM);
    lock = xSemaphoreCreateMutex();
    configASSERT(ring && lock);
    ring->before_reset = tail;
    memset(&tail, 0, sizeof tail);
    esp_log_set_vprintf(take_sdk_output);
}

static cJSON *add_entry(cJSON *lines, int64_t at_ms, char level, const char *tag, const char *text) {
    cJSON *entry = cJSON_CreateObject();
    cJSON_AddNumberToObject(entry, "uptimeMs", at_ms);
    cJSON_AddStringToObject(entry, "level", (char[]){level, '\0'});
    cJSON_AddStringToObject(entry, "tag", tag);
    cJSON_AddStringToObject(entry, "text", text);
    cJSON_AddItemToArray(lines, entry);
    return entry;
}

cJSON *log_lines_before_reset(void) {
    cJSON *lines = cJSON_CreateArray();
    for (size_t place = 0; place < TAIL_LINES; place++) {
        const tail_line_t *line = log_tail_at(&ring->before_reset, place);
        if (line) add_entry(lines, line->uptime_ms, line->level, line->tag, line->text);
    }
    return lines;
}

static JSValue write_line(JSContext *js, const arg_t *args) {
    xSemaphoreTake(lock, portMAX_DELAY);
    log_line_t *line = add_line();
    log_line_fill(line, args[0].text[0], args[1].text, args[2].text);
    publish_line(line);
    xSemaphoreGive(lock);
    return JS_UNDEFINED;
}

static JSValue read_lines(JSContext *js, const arg_t *args) {
    cJSON *lines = cJSON_CreateArray();
    xSemaphoreTake(lock, portMAX_DELAY);
    const int64_t after = MAX(args[0].number, ring->last_seq - RING_LINES);
    const int64_t last = MIN(ring->last_seq, after + args[1].number);
    for (int64_t seq = after + 1; seq <= last; seq++) {
        const log_line_t *line = &ring->lines[seq % RING_LINES];
        cJSON *entry = add_entry(lines, line->uptime_ms, line->level, line->tag, line->text);
        cJSON_AddNumberToObject(entry, "seq", seq);
    }
    xSemaphoreGive(lock);
    return value_of_json(js, lines);
}

const call_t log_calls[] = {{"write", "stt", write_line}, {"read", "nn", read_lines}, {0}};
