#include "dial.h"

#include "board/clock.h"
#include "logic/tunnel.h"
#include "tls.h"
#include <errno.h>
#include <netdb.h>
#include <netinet/in.h>
#include <stdio.h>
#include <string.h>
#include <sys/socket.h>

#define CONNECT_TIMEOUT_MS 30000

net_error_t net_error_of(const stream_t *stream, const char *stage) {
    net_error_t error = {.stage = stream->has_timed_out ? "timeout" : stage};
    snprintf(error.message, sizeof error.message, "%s", stream->failure);
    return error;
}

static bool resolve(const char *host, uint16_t port, struct sockaddr_in *address) {
    const struct addrinfo hints = {.ai_family = AF_INET, .ai_socktype = SOCK_STREAM};
    struct addrinfo *found = NULL;
    if (getaddrinfo(host, NULL, &hints, &found) != 0 || !found) return false;
    memcpy(address, found->ai_addr, sizeof *address);
    address->sin_port = htons(port);
    freeaddrinfo(found);
    return true;
}

static bool connect_stream(stream_t *stream, const struct sockaddr_in *address) {
    int error = connect(stream->socket, (const struct sockaddr *)address, sizeof *address) == 0 ? 0 : errno;
    while (error == EINPROGRESS) {
        if (!stream_wait(stream, FOR_ROOM)) return false;
        if (stream->is_ready)
            getsockopt(stream->socket, SOL_SOCKET, SO_ERROR, &error, &(socklen_t){sizeof error});
    }
    if (error == ECONNREFUSED || error == ECONNRESET)
        return stream_fail(stream, "the connection was refused");
    return !error || stream_fail(stream, "the server cannot be reached (error %d)", error);
}

static bool read_tunnel(void *connection, void *bytes, size_t length) {
    stream_t *stream = connection;
    // From the socket itself, as what follows the proxy's answer may belong to TLS.
    for (size_t at = 0; at < length;) {
        const ssize_t count = recv(stream->socket, (uint8_t *)bytes + at, length - at, 0);
        if (count > 0) {
            at += count;
        } else if (count == 0 || errno != EAGAIN || !stream_wait(stream, FOR_INPUT)) {
            return false;
        }
    }
    return true;
}

static bool write_tunnel(void *stream, const void *bytes, size_t length) {
    return stream_write(stream, bytes, length);
}

static bool open_tunnel(stream_t *stream, const endpoint_t *endpoint) {
    const tunnel_io_t io = {read_tunnel, write_tunnel, stream};
    const char *failure =
        (endpoint->is_socks ? tunnel_socks5 : tunnel_http)(&io, endpoint->host, endpoint->port);
    return !failure || stream_fail(stream, "%s", failure);
}

stream_t *dial(const job_t *job, net_error_t *error) {
    const endpoint_t *endpoint = &job->endpoint;
    const bool has_proxy = endpoint->proxy_host != NULL;
    const char *host = has_proxy ? endpoint->proxy_host : endpoint->host;
    struct sockaddr_in address;
    if (job->link->aborted || !resolve(host, has_proxy ? endpoint->proxy_port : endpoint->port, &address)) {
        error->stage = has_proxy ? "proxy" : "dns";
        snprintf(error->message, sizeof error->message, "no address was found for %s", host);
        return NULL;
    }

    const int descriptor = socket(AF_INET, SOCK_STREAM, 0);
    const int64_t deadline_ms = uptime_ms() + CONNECT_TIMEOUT_MS;
    stream_t *stream =
        descriptor < 0 ? NULL : stream_new(descriptor, job->link, job->timeout_ms, deadline_ms);
    if (!stream) {
        *error = (net_error_t){"connect", "the board has no room for another connection"};
        return NULL;
    }
    if (!connect_stream(stream, &address) || (has_proxy && !open_tunnel(stream, endpoint))) {
        *error = net_error_of(stream, has_proxy ? "proxy" : "connect");
    } else if (endpoint->is_secure && !tls_connect(stream, endpoint->host)) {
        *error = net_error_of(stream, "tls");
    } else {
        stream->deadline_ms = NO_DEADLINE;
        return stream;
    }
    stream_free(stream);
    return NULL;
}
