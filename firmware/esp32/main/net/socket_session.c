#include "socket_session.h"

#include "board/clock.h"
#include "contract.h"
#include "esp_random.h"
#include "json_text.h"
#include "logic/utf8.h"
#include "logic/websocket.h"
#include <string.h>
#include <sys/socket.h>

#define MAX_UNSENT_BYTES (768 * 1024)
#define LINGER_MS 2000
#define CODE_BYTES 2
#define NO_CODE 1005

bool socket_queue_frame(link_t *link, int opcode, const uint8_t *payload, size_t length) {
    chunk_t *frame = chunk_new(WS_MAX_HEADER_BYTES + length);
    uint8_t mask[4];
    const bool is_client = link->kind == LINK_DIALLED;
    if (is_client) esp_fill_random(mask, sizeof mask);
    if (frame) frame->length = ws_write_frame(frame->bytes, opcode, payload, length, is_client ? mask : NULL);
    return chunks_push(&link->output, frame, MAX_UNSENT_BYTES);
}

bool socket_queue_close(link_t *link, int code, const char *reason) {
    uint8_t payload[WS_MAX_CONTROL_BYTES] = {code >> 8, code & 0xFF};
    const size_t length = utf8_cut(reason, strlen(reason), sizeof payload - CODE_BYTES);
    memcpy(payload + CODE_BYTES, reason, length);
    return socket_queue_frame(link, WS_CLOSE, payload, code == NO_CODE ? 0 : CODE_BYTES + length);
}

void socket_finish(link_t *link, const char *reason) {
    cJSON *fields = link_event(link, "socket-close");
    cJSON_AddStringToObject(fields, "reason", reason);
    link_finish(link, fields);
}

static bool answer_close(stream_t *stream, const ws_result_t *frame) {
    const int code = frame->length < CODE_BYTES ? NO_CODE : frame->payload[0] << 8 | frame->payload[1];
    socket_queue_close(stream->link, code, "");
    if (frame->length <= CODE_BYTES) return stream_fail(stream, "closed with code %d", code);
    return stream_fail(stream, "%.*s", (int)frame->length - CODE_BYTES, frame->payload + CODE_BYTES);
}

/** False once a close frame is queued. */
static bool read_frame(stream_t *stream, ws_reader_t *reader) {
    link_t *link = stream->link;
    ws_result_t frame;
    stream_consume(stream, ws_read(reader, stream->input, stream->input_length, &frame));
    if (frame.violation) {
        socket_queue_close(link, frame.violation, "");
        return stream_fail(stream,
                           frame.violation == WS_TOO_BIG ? "a message was too large" : "a frame was refused");
    }
    if (frame.opcode == WS_CLOSE) return answer_close(stream, &frame);
    if (frame.opcode == WS_PING) socket_queue_frame(link, WS_PONG, frame.payload, frame.length);
    if (frame.opcode == WS_TEXT || frame.opcode == WS_BINARY) {
        cJSON *fields = link_event(link, "socket-message");
        cJSON_AddBoolToObject(fields, "binary", frame.opcode == WS_BINARY);
        link_post(link, fields, frame.payload, frame.length);
    }
    return true;
}

/** True if the socket is closing in good order, false if it broke. */
static bool carry_frames(stream_t *stream, ws_reader_t *reader) {
    while (!stream->link->closing) {
        if (!stream_flush(stream) || !stream_poll(stream)) return false;
        if (stream->input_length > 0) {
            if (!read_frame(stream, reader)) break;
        } else if (!stream_wait(stream, FOR_INPUT)) {
            if (!stream->has_timed_out) return false;
            // Silence is no fault in an open socket.
            stream->has_timed_out = false;
        }
    }
    return true;
}

/** Closing with input unread would reset the connection, and the peer could lose our last frames. */
static void linger(stream_t *stream) {
    stream->deadline_ms = uptime_ms() + LINGER_MS;
    shutdown(stream->socket, SHUT_WR);
    while (stream_fill(stream)) stream_consume(stream, stream->input_length);
}

void socket_serve(stream_t *stream, const char *server, const char *target, const cJSON *headers) {
    link_t *link = stream->link;
    cJSON *fields = link_event(link, "socket-open");
    cJSON_AddItemToObject(fields, "server", server ? cJSON_CreateString(server) : cJSON_CreateNull());
    cJSON_AddStringToObject(fields, "target", target);
    cJSON_AddStringToObject(fields, "authorization", json_text(headers, "authorization"));
    cJSON_AddStringToObject(fields, "origin", json_text(headers, "origin"));
    link_post(link, fields, NULL, 0);

    stream->silence_ms = SOCKET_STALL_MS;
    stream->deadline_ms = NO_DEADLINE;
    ws_reader_t reader = {.expects_mask = link->kind == LINK_ACCEPTED,
                          .max_message_bytes = MAX_MESSAGE_BYTES};
    const bool is_orderly = carry_frames(stream, &reader);
    ws_reader_free(&reader);

    char reason[sizeof stream->failure];
    memcpy(reason, stream->failure, sizeof reason);
    if (is_orderly && stream_flush(stream)) linger(stream);
    stream_free(stream);
    socket_finish(link, reason);
}
