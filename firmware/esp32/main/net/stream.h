/** A TCP connection, with or without TLS. Every wait ends when its link is aborted or its time is up. */
#pragma once

#include "esp_tls.h"
#include "link.h"

#define NO_DEADLINE INT64_MAX

typedef struct {
    int socket;
    esp_tls_t *tls;
    link_t *link;
    /** Two limits: on any one wait, and on all of them together. */
    int silence_ms;
    int64_t deadline_ms;

    /** The last wait was ended by the socket, and not only by a wake. */
    bool is_ready;
    /** Why a call failed. */
    char failure[96];
    bool has_timed_out;
    /** The peer closed the connection, as opposed to its breaking. */
    bool has_ended;

    /** What has been received and not yet consumed. */
    const uint8_t *input;
    size_t input_length;
    uint8_t buffer[4096];
} stream_t;

/** Takes over the socket, even when it gives NULL for lack of memory. */
stream_t *stream_new(int socket, link_t *link, int silence_ms, int64_t deadline_ms);
void stream_free(stream_t *stream);

/** Keeps the reason, and gives false. */
bool stream_fail(stream_t *stream, const char *format, ...) __attribute__((format(printf, 2, 3)));

typedef enum { FOR_INPUT, FOR_ROOM } stream_wait_t;
/** Also returns, with true, when the link is woken. */
bool stream_wait(stream_t *stream, stream_wait_t what);

/** Fetches input if there is none and some has arrived. False if none can come any more. */
bool stream_poll(stream_t *stream);
/** Waits until there is input. */
bool stream_fill(stream_t *stream);
void stream_consume(stream_t *stream, size_t length);

bool stream_write(stream_t *stream, const void *bytes, size_t length);
/** Writes the link's output. */
bool stream_flush(stream_t *stream);
