/** The client's side of a proxy's handshake, without credentials. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
    /** Both take exactly `length` bytes, so that none of the tunnelled ones are read. */
    bool (*read)(void *connection, void *bytes, size_t length);
    bool (*write)(void *connection, const void *bytes, size_t length);
    void *connection;
} tunnel_io_t;

/** Each gives NULL once the tunnel is open, or else what went wrong. The proxy resolves `host`. */
const char *tunnel_http(const tunnel_io_t *io, const char *host, uint16_t port);
const char *tunnel_socks5(const tunnel_io_t *io, const char *host, uint16_t port);
