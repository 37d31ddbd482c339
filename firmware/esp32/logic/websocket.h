/** WebSocket framing (RFC 6455, section 5), for either end of a connection. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define WS_MAX_HEADER_BYTES 14
#define WS_MAX_CONTROL_BYTES 125

enum { WS_CONTINUATION = 0, WS_TEXT = 1, WS_BINARY = 2, WS_CLOSE = 8, WS_PING = 9, WS_PONG = 10 };
enum {
    WS_GOING_AWAY = 1001,
    WS_BAD_FRAME = 1002,
    WS_BAD_TEXT = 1007,
    WS_TOO_BIG = 1009,
    WS_OVERLOADED = 1013
};

/** Writes a whole frame and gives its size. A client passes four random bytes as `mask`, a server NULL. */
size_t ws_write_frame(uint8_t *out, int opcode, const uint8_t *payload, size_t length, const uint8_t *mask);

/** Start with zeros but for the first two fields. */
typedef struct {
    bool expects_mask;
    size_t max_message_bytes;

    uint8_t header[WS_MAX_HEADER_BYTES];
    size_t header_length;
    bool in_payload;
    size_t payload_length, payload_read;

    int message_opcode;
    uint8_t *message;
    size_t message_length;
    uint8_t control[WS_MAX_CONTROL_BYTES];
} ws_reader_t;

typedef struct {
    /** The code to close the connection with, or 0. */
    int violation;
    /** That of the message or control frame that is now whole, or 0. */
    int opcode;
    /** A message is the caller's to free. A control frame's payload lasts until the next call. */
    uint8_t *payload;
    size_t length;
} ws_result_t;

/** Takes bytes up to the end of one frame at most, and gives how many it took. */
size_t ws_read(ws_reader_t *reader, const uint8_t *bytes, size_t length, ws_result_t *result);
void ws_reader_free(ws_reader_t *reader);
