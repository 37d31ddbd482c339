#include "stream.h"

#include "board/clock.h"
#include <errno.h>
#include <fcntl.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/param.h>
#include <sys/select.h>
#include <sys/socket.h>
#include <unistd.h>

#define TICK_SLACK_MS 10

static void set_option(int socket, int level, int name, int value) {
    setsockopt(socket, level, name, &value, sizeof value);
}

stream_t *stream_new(int socket, link_t *link, int silence_ms, int64_t deadline_ms) {
    stream_t *stream = calloc(1, sizeof *stream);
    if (!stream) {
        close(socket);
        return NULL;
    }
    stream->socket = socket;
    stream->link = link;
    stream->silence_ms = silence_ms;
    stream->deadline_ms = deadline_ms;
    fcntl(socket, F_SETFL, O_NONBLOCK);
    set_option(socket, IPPROTO_TCP, TCP_NODELAY, 1);
    // A peer that has vanished gives its worker back within a minute.
    set_option(socket, SOL_SOCKET, SO_KEEPALIVE, 1);
    set_option(socket, IPPROTO_TCP, TCP_KEEPIDLE, 30);
    set_option(socket, IPPROTO_TCP, TCP_KEEPINTVL, 5);
    set_option(socket, IPPROTO_TCP, TCP_KEEPCNT, 5);
    return stream;
}

void stream_free(stream_t *stream) {
    if (!stream) return;
    if (stream->tls) {
        // This closes the socket too.
        esp_tls_conn_destroy(stream->tls);
    } else {
        close(stream->socket);
    }
    free(stream);
}

bool stream_fail(stream_t *stream, const char *format, ...) {
    va_list values;
    va_start(values, format);
    vsnprintf(stream->failure, sizeof stream->failure, format, values);
    va_end(values);
    return false;
}

static bool may_go_on(stream_t *stream) {
    if (stream->link->aborted) return stream_fail(stream, "the connection was given up");
    stream->has_timed_out = stream->has_timed_out || uptime_ms() >= stream->deadline_ms;
    return !stream->has_timed_out || stream_fail(stream, "there was no answer in time");
}

bool stream_wait(stream_t *stream, stream_wait_t what) {
    if (!may_go_on(stream)) return false;
    const int wake = stream->link->wake;
    fd_set readable, writable;
    FD_ZERO(&readable);
    FD_ZERO(&writable);
    FD_SET(wake, &readable);
    FD_SET(stream->socket, what == FOR_INPUT ? &readable : &writable);
    // lwIP reports a reset connection only in the third set.
    fd_set failed;
    FD_ZERO(&failed);
    FD_SET(stream->socket, &failed);

    const int64_t start_ms = uptime_ms();
    const int64_t wait_ms = MAX(0, MIN(stream->silence_ms, stream->deadline_ms - start_ms));
    struct timeval wait = {.tv_sec = wait_ms / 1000, .tv_usec = wait_ms % 1000 * 1000};
    const int ready = select(MAX(wake, stream->socket) + 1, &readable, &writable, &failed, &wait);
    if (ready < 0) return stream_fail(stream, "the connection broke (error %d)", errno);
    uint64_t count;
    const bool is_woken = ready > 0 && FD_ISSET(wake, &readable);
    if (is_woken) (void)!read(wake, &count, sizeof count);
    stream->is_ready = ready > (is_woken ? 1 : 0);
    // lwIP's select can give 0 early, for an event that has gone by the time it looks.
    stream->has_timed_out = ready == 0 && uptime_ms() - start_ms >= wait_ms - TICK_SLACK_MS;
    return may_go_on(stream);
}

static bool must_wait(const stream_t *stream, ssize_t result) {
    if (stream->tls) return result == ESP_TLS_ERR_SSL_WANT_READ || result == ESP_TLS_ERR_SSL_WANT_WRITE;
    return result < 0 && (errno == EAGAIN || errno == EINTR);
}

bool stream_poll(stream_t *stream) {
    if (!may_go_on(stream)) return false;
    if (stream->input_length > 0) return true;
    const ssize_t length = stream->tls ? esp_tls_conn_read(stream->tls, stream->buffer, sizeof stream->buffer)
                                       : recv(stream->socket, stream->buffer, sizeof stream->buffer, 0);
    if (must_wait(stream, length)) return true;
    stream->has_ended = length == 0;
    if (length <= 0) return stream_fail(stream, "the connection %s", length == 0 ? "was closed" : "broke");
    stream->input = stream->buffer;
    stream->input_length = length;
    return true;
}

bool stream_fill(stream_t *stream) {
    while (stream_poll(stream)) {
        if (stream->input_length > 0) return true;
        if (!stream_wait(stream, FOR_INPUT)) break;
    }
    return false;
}

void stream_consume(stream_t *stream, size_t length) {
    stream->input += length;
    stream->input_length -= length;
}

bool stream_write(stream_t *stream, const void *bytes, size_t length) {
    const uint8_t *next = bytes;
    // Each frame that is queued wakes the wait, so silence alone would never give up on a stalled peer.
    int64_t progress_ms = uptime_ms();
    while (length > 0) {
        const ssize_t sent = stream->tls ? esp_tls_conn_write(stream->tls, next, length)
                                         : send(stream->socket, next, length, 0);
        if (sent > 0) {
            next += sent;
            length -= sent;
            progress_ms = uptime_ms();
        } else if (!must_wait(stream, sent)) {
            return stream_fail(stream, "the connection broke");
        } else {
            stream->has_timed_out = uptime_ms() - progress_ms >= stream->silence_ms;
            if (!stream_wait(stream, FOR_ROOM)) return false;
        }
    }
    return true;
}

bool stream_flush(stream_t *stream) {
    for (const chunk_t *chunk; (chunk = chunks_first(&stream->link->output));) {
        if (!stream_write(stream, chunk->bytes, chunk->length)) return false;
        chunks_drop_first(&stream->link->output);
    }
    return true;
}
