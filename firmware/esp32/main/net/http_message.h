/** Reads one HTTP request or response from a stream, with the SDK's parser. */
#pragma once

#include "http_parser.h"
#include "stream.h"

typedef struct {
    char *bytes;
    size_t length;
} growing_text_t;

typedef struct {
    http_parser parser;
    /** Names are in lower case, and the values of a repeated one are joined. */
    cJSON *headers;
    growing_text_t target;
    /** The body so far, less what the caller has taken. */
    growing_text_t body;
    bool has_begun, has_head, is_complete;

    growing_text_t name, value;
    size_t head_bytes;
} http_message_t;

void http_message_init(http_message_t *message, enum http_parser_type type);
void http_message_free(http_message_t *message);

/** Reads past any interim responses. After an upgrade, the stream's input is the new protocol's. */
bool http_read_head(http_message_t *message, stream_t *stream);

/** Reads until `body` holds something or the message is complete. */
bool http_read_body(http_message_t *message, stream_t *stream);
