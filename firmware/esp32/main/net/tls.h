/** Puts TLS on a stream. */
#pragma once

#include "stream.h"

/** Checks the server against the SDK's certificate bundle. */
bool tls_connect(stream_t *stream, const char *host);

/** `identity` is PEM that holds both the certificate and its key. */
bool tls_accept(stream_t *stream, const char *identity);
