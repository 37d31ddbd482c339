/** Turns an `HttpRequest` into the bytes to send. */
#pragma once

#include "chunks.h"
#include "endpoint.h"

/** False if a header is not text, or could be read as two. */
bool http_headers_are_valid(const cJSON *request);

/** For a request with valid headers. A GET has no body. NULL if memory is short. */
chunk_t *http_compose(const cJSON *request, const endpoint_t *endpoint, const uint8_t *body, size_t length);
