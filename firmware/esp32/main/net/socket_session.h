/** An open WebSocket, at either end. */
#pragma once

#include "stream.h"

/** A peer that takes no output for this long is disconnected. */
#define SOCKET_STALL_MS 30000

/** For any task. False if the peer is too far behind, or memory is short. */
bool socket_queue_frame(link_t *link, int opcode, const uint8_t *payload, size_t length);
bool socket_queue_close(link_t *link, int code, const char *reason);

/** Reports the socket as open, carries its frames until it closes, and frees the stream. */
void socket_serve(stream_t *stream, const char *server, const char *target, const cJSON *headers);

/** Ends the link with `socket-close`. */
void socket_finish(link_t *link, const char *reason);
