#include "websocket.h"

#include "utf8.h"
#include <stdlib.h>
#include <string.h>

enum { FINAL = 0x80, RESERVED = 0x70, OPCODE = 0x0F, MASKED = 0x80, LENGTH = 0x7F, MASK_BYTES = 4 };

static size_t extended_length_bytes(uint8_t second) {
    return (second & LENGTH) == 127 ? 8 : (second & LENGTH) == 126 ? 2 : 0;
}

static void copy_masked(uint8_t *out, const uint8_t *in, size_t length, const uint8_t *mask, size_t phase) {
    for (size_t at = 0; at < length; at++) out[at] = mask ? in[at] ^ mask[(phase + at) % MASK_BYTES] : in[at];
}

size_t ws_write_frame(uint8_t *out, int opcode, const uint8_t *payload, size_t length, const uint8_t *mask) {
    size_t at = 0;
    out[at++] = FINAL | opcode;
    out[at++] = (mask ? MASKED : 0) | (length > 0xFFFF ? 127 : length > 125 ? 126 : length);
    for (size_t left = extended_length_bytes(out[1]); left > 0; left--) {
        out[at++] = (uint8_t)((uint64_t)length >> (8 * (left - 1)));
    }
    if (mask) {
        memcpy(out + at, mask, MASK_BYTES);
        at += MASK_BYTES;
    }
    copy_masked(out + at, payload, length, mask, 0);
    return at + length;
}

static bool header_is_whole(const ws_reader_t *reader) {
    const uint8_t second = reader->header[1];
    return reader->header_length == 2 + extended_length_bytes(second) + ((second & MASKED) ? MASK_BYTES : 0);
}

/** Gives the violation, if the header is one. */
static int begin_frame(ws_reader_t *reader) {
    const uint8_t *header = reader->header;
    const int opcode = header[0] & OPCODE;
    const size_t extended = extended_length_bytes(header[1]);
    uint64_t length = extended ? 0 : header[1] & LENGTH;
    for (size_t at = 0; at < extended; at++) length = length << 8 | header[2 + at];

    if ((header[0] & RESERVED) || ((header[1] & MASKED) != 0) != reader->expects_mask) return WS_BAD_FRAME;
    if (opcode >= WS_CLOSE) {
        if (opcode > WS_PONG || !(header[0] & FINAL) || length > WS_MAX_CONTROL_BYTES) return WS_BAD_FRAME;
    } else {
        const bool continues = opcode == WS_CONTINUATION;
        if (opcode > WS_BINARY || continues != (reader->message_opcode != 0)) return WS_BAD_FRAME;
        if (length > reader->max_message_bytes - reader->message_length) return WS_TOO_BIG;
        uint8_t *grown = realloc(reader->message, reader->message_length + length + 1);
        if (!grown) return WS_OVERLOADED;
        reader->message = grown;
        if (!continues) reader->message_opcode = opcode;
    }
    reader->in_payload = true;
    reader->payload_length = length;
    reader->payload_read = 0;
    return 0;
}

static ws_result_t end_frame(ws_reader_t *reader) {
    const int opcode = reader->header[0] & OPCODE;
    reader->in_payload = false;
    reader->header_length = 0;
    if (opcode >= WS_CLOSE) return (ws_result_t){0, opcode, reader->control, reader->payload_length};

    reader->message_length += reader->payload_length;
    if (!(reader->header[0] & FINAL)) return (ws_result_t){0};
    if (reader->message_opcode == WS_TEXT && !utf8_is_valid(reader->message, reader->message_length)) {
        return (ws_result_t){.violation = WS_BAD_TEXT};
    }
    const ws_result_t result = {0, reader->message_opcode, reader->message, reader->message_length};
    reader->message = NULL;
    reader->message_length = 0;
    reader->message_opcode = 0;
    return result;
}

size_t ws_read(ws_reader_t *reader, const uint8_t *bytes, size_t length, ws_result_t *result) {
    *result = (ws_result_t){0};
    size_t taken = 0;
    while (!reader->in_payload) {
        if (taken == length) return taken;
        reader->header[reader->header_length++] = bytes[taken++];
        if (header_is_whole(reader)) result->violation = begin_frame(reader);
        if (result->violation) return taken;
    }

    const bool is_control = (reader->header[0] & OPCODE) >= WS_CLOSE;
    uint8_t *payload = is_control ? reader->control : reader->message + reader->message_length;
    const uint8_t *mask = reader->expects_mask ? reader->header + reader->header_length - MASK_BYTES : NULL;
    const size_t wanted = reader->payload_length - reader->payload_read;
    const size_t part = wanted < length - taken ? wanted : length - taken;
    copy_masked(payload + reader->payload_read, bytes + taken, part, mask, reader->payload_read);
    reader->payload_read += part;
    if (part == wanted) *result = end_frame(reader);
    return taken + part;
}

void ws_reader_free(ws_reader_t *reader) {
    free(reader->message);
    reader->message = NULL;
}
