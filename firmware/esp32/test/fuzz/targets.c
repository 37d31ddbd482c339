/** Each parser of the host, for libFuzzer. FUZZ_TARGET names the one to run. */
#include "logic/log_line.h"
#include "logic/spiffs_mend.h"
#include "logic/tunnel.h"
#include "logic/utf8.h"
#include "logic/websocket.h"
#include "net/upgrade.h"
#include "test/spiffs_memory.h"

/** What the peer has yet to send. */
static const uint8_t *input;
static size_t left;

/** Ended by NUL, and in memory of just its size, so that the sanitizer sees a read past it. */
static char *input_text(void) {
    return strndup((const char *)input, left);
}

/** The input arrives in pieces, whose size its own length decides. */
static size_t next_piece(void) {
    const size_t size = 1 + left % 61;
    return size < left ? size : left;
}

bool stream_fill(stream_t *stream) {
    if (stream->input_length > 0) return true;
    stream->input = input;
    stream->input_length = next_piece();
    input += stream->input_length;
    left -= stream->input_length;
    stream->has_ended = stream->input_length == 0;
    return !stream->has_ended;
}

void stream_consume(stream_t *stream, size_t length) {
    CHECK(length <= stream->input_length);
    stream->input += length;
    stream->input_length -= length;
}

bool stream_fail(stream_t *stream, const char *format, ...) {
    return false;
}

bool stream_write(stream_t *stream, const void *bytes, size_t length) {
    return true;
}

static void http_response(void) {
    stream_t stream = {0};
    http_message_t message;
    http_message_init(&message, HTTP_RESPONSE);
    if (http_read_head(&message, &stream)) {
        while (http_read_body(&message, &stream) && !message.is_complete) message.body.length = 0;
    }
    http_message_free(&message);
}

static void upgrade(void) {
    const uint8_t *start = input;
    const size_t length = left;
    http_message_t request;
    http_message_init(&request, HTTP_REQUEST);
    upgrade_accept(&(stream_t){0}, &request);
    http_message_free(&request);
    input = start;
    left = length;
    upgrade_request(&(stream_t){0}, &(endpoint_t){.request_head = ""});
}

static void url(void) {
    char *text = input_text();
    endpoint_t endpoint;
    if (endpoint_parse(&endpoint, text, "http", &(cJSON){.type = cJSON_NULL})) {
        // No URL adds a line to the request.
        const char *second_line = strchr(endpoint.request_head, '\n') + 1;
        CHECK(strncmp(second_line, "Host: ", 6) == 0 && strchr(second_line, '\n')[1] == '\0');
        free(endpoint_route(&endpoint));
        endpoint_free(&endpoint);
    }
    free(text);
}

static void websocket(void) {
    ws_reader_t reader = {.expects_mask = left > 1 && (input[1] & 0x80), .max_message_bytes = 3000};
    for (ws_result_t frame = {0}; left > 0 && !frame.violation;) {
        const size_t taken = ws_read(&reader, input, next_piece(), &frame);
        CHECK(taken > 0 && frame.length <= reader.max_message_bytes);
        if (frame.opcode == WS_TEXT || frame.opcode == WS_BINARY) free(frame.payload);
        input += taken;
        left -= taken;
    }
    ws_reader_free(&reader);
}

static bool read_exactly(void *connection, void *bytes, size_t length) {
    if (length > left) return false;
    memcpy(bytes, input, length);
    input += length;
    left -= length;
    return true;
}

static bool discard(void *connection, const void *bytes, size_t length) {
    return true;
}

static void proxy(void) {
    const tunnel_io_t io = {read_exactly, discard, NULL};
    (left > 0 && input[0] == 'H' ? tunnel_http : tunnel_socks5)(&io, "host", 443);
}

static void utf8(void) {
    uint8_t *repaired = malloc(3 * left + 1);
    const size_t length = utf8_repair(input, left, repaired);
    CHECK(utf8_is_valid(repaired, length));
    CHECK(utf8_is_valid(input, left) == (length == left && memcmp(input, repaired, left) == 0));
    CHECK(utf8_is_valid(repaired, utf8_cut((const char *)repaired, length, length / 2)));
    free(repaired);
    uint8_t *copy = memcpy(malloc(left), input, left);
    utf8_replace_surrogates(copy, left);
    free(copy);
}

static void log_line(void) {
    char *text = input_text(), printed[LOG_PRINTED_BYTES];
    log_line_t line = {.uptime_ms = INT64_MAX};
    log_line_parse(&line, text);
    const size_t length = log_line_print(&line, printed);
    CHECK(length < sizeof printed && strcspn(printed, "\r\n\x1b") == length - 2);
    free(text);
}

static void check_name(const char *name, uint32_t size, void *context) {
    CHECK(strlen(name) < 64);
}

/** Random bytes would hardly ever agree on a page's id, so the input is changes to a sound partition. */
static void spiffs(void) {
    erase();
    CHECK(spiffs_format_if_blank(&FLASH));
    for (size_t page = 1; page <= 3; page++) put_header(page - 1, page, page == 3 ? "/b" : "/a", 64, 300);
    for (; left >= 4; input += 4, left -= 4) {
        const size_t at = (input[0] << 8 | input[1]) % (sizeof memory - 1);
        memcpy(memory + at, input + 2, 2);
        // A page's id stands in its block's list too.
        const size_t page = at % SPIFFS_BLOCK_BYTES / 256;
        if (at % 256 == 0 && page > 0) memcpy(memory + at - page * 256 + (page - 1) * 2, input + 2, 2);
    }
    spiffs_has_short_names(&FLASH);
    spiffs_mend(&FLASH);
    spiffs_list(&FLASH, check_name, NULL);
    spiffs_format_if_blank(&FLASH);
}

#define TARGET(name) \
    { #name, name }
static const struct {
    const char *name;
    void (*run)(void);
} TARGETS[] = {TARGET(http_response), TARGET(upgrade), TARGET(url),      TARGET(websocket),
               TARGET(proxy),         TARGET(utf8),    TARGET(log_line), TARGET(spiffs)};

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length) {
    static void (*run)(void);
    for (size_t at = 0; !run; at++) {
        CHECK(at < sizeof TARGETS / sizeof *TARGETS);
        if (strcmp(TARGETS[at].name, getenv("FUZZ_TARGET")) == 0) run = TARGETS[at].run;
    }
    input = bytes;
    left = length;
    run();
    return 0;
}
