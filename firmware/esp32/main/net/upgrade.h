/** The WebSocket handshake (RFC 6455, section 4). */
#pragma once

#include "endpoint.h"
#include "http_message.h"

/** Reads a client's request into `request`, and answers it. */
bool upgrade_accept(stream_t *stream, http_message_t *request);
bool upgrade_request(stream_t *stream, const endpoint_t *endpoint);
