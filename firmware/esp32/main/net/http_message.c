#include "http_message.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#define MAX_HEAD_BYTES (16 * 1024)
#define MAX_HEADERS 100

static int append(growing_text_t *text, const char *bytes, size_t length) {
    char *grown = realloc(text->bytes, text->length + length + 1);
    if (!grown) return -1;
    memcpy(grown + text->length, bytes, length);
    text->bytes = grown;
    text->length += length;
    grown[text->length] = '\0';
    return 0;
}

static void clear(growing_text_t *text) {
    free(text->bytes);
    *text = (growing_text_t){0};
}

static int keep_header(http_message_t *message) {
    if (!message->value.bytes) return 0;
    for (char *letter = message->name.bytes; *letter; letter++) *letter = tolower((unsigned char)*letter);
    cJSON *earlier = cJSON_GetObjectItemCaseSensitive(message->headers, message->name.bytes);
    growing_text_t whole = {0};
    const bool failed = (earlier && (append(&whole, earlier->valuestring, strlen(earlier->valuestring)) ||
                                     append(&whole, ", ", 2))) ||
                        append(&whole, message->value.bytes, message->value.length);
    cJSON_DeleteItemFromObjectCaseSensitive(message->headers, message->name.bytes);
    if (!failed) cJSON_AddStringToObject(message->headers, message->name.bytes, whole.bytes);
    clear(&whole);
    clear(&message->name);
    clear(&message->value);
    return failed || cJSON_GetArraySize(message->headers) > MAX_HEADERS ? -1 : 0;
}

static int on_url(http_parser *parser, const char *bytes, size_t length) {
    return append(&((http_message_t *)parser->data)->target, bytes, length);
}

/** Trailers come this way too, and are dropped. */
static int on_name(http_parser *parser, const char *bytes, size_t length) {
    http_message_t *message = parser->data;
    return message->has_head ? 0 : keep_header(message) || append(&message->name, bytes, length);
}

static int on_value(http_parser *parser, const char *bytes, size_t length) {
    http_message_t *message = parser->data;
    return message->has_head || !message->name.bytes ? 0 : append(&message->value, bytes, length);
}

static int on_head(http_parser *parser) {
    http_message_t *message = parser->data;
    if (keep_header(message)) return -1;
    message->has_head = true;
    // Apache offers HTTP/2 in any answer. The parser takes that for a switch, and drops a body of no length.
    if (parser->type == HTTP_RESPONSE && parser->status_code != 101) parser->upgrade = false;
    // These have no body, whatever their headers say.
    return parser->status_code == 204 || parser->status_code == 304;
}

static int on_body(http_parser *parser, const char *bytes, size_t length) {
    return append(&((http_message_t *)parser->data)->body, bytes, length);
}

/** Pausing leaves what follows the message in the stream. */
static int on_complete(http_parser *parser) {
    ((http_message_t *)parser->data)->is_complete = true;
    http_parser_pause(parser, true);
    return 0;
}

static const http_parser_settings SETTINGS = {
    .on_url = on_url,
    .on_header_field = on_name,
    .on_header_value = on_value,
    .on_headers_complete = on_head,
    .on_body = on_body,
    .on_message_complete = on_complete,
};

void http_message_init(http_message_t *message, enum http_parser_type type) {
    *message = (http_message_t){.headers = cJSON_CreateObject()};
    http_parser_init(&message->parser, type);
    message->parser.data = message;
}

void http_message_free(http_message_t *message) {
    cJSON_Delete(message->headers);
    clear(&message->target);
    clear(&message->body);
    clear(&message->name);
    clear(&message->value);
}

static bool parse_more(http_message_t *message, stream_t *stream) {
    http_parser *parser = &message->parser;
    // No input tells the parser of the connection's end, which is how some bodies end.
    if (!stream_fill(stream) && !(stream->has_ended && message->has_head)) return false;
    message->has_begun = true;
    const size_t taken =
        http_parser_execute(parser, &SETTINGS, (const char *)stream->input, stream->input_length);
    if (stream->input_length == 0) return message->is_complete;
    stream_consume(stream, taken);
    if (!message->has_head) message->head_bytes += taken;
    const enum http_errno error = HTTP_PARSER_ERRNO(parser);
    if (message->head_bytes > MAX_HEAD_BYTES) return stream_fail(stream, "the headers are too long");
    return error == HPE_OK || error == HPE_PAUSED || stream_fail(stream, "the answer is not valid HTTP");
}

bool http_read_head(http_message_t *message, stream_t *stream) {
    while (!message->has_head) {
        if (!parse_more(message, stream)) return false;
        const int status = message->parser.status_code;
        if (message->has_head && status / 100 == 1 && status != 101) {
            http_message_free(message);
            http_message_init(message, HTTP_RESPONSE);
            message->has_begun = true;
        }
    }
    return true;
}

bool http_read_body(http_message_t *message, stream_t *stream) {
    while (message->body.length == 0 && !message->is_complete) {
        if (!parse_more(message, stream)) return false;
    }
    return true;
}
