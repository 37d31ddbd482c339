#include "tunnel.h"

#include <stdio.h>
#include <string.h>

enum { MAX_HOST_BYTES = 255, MAX_HTTP_ANSWER_BYTES = 8192 };
enum { SOCKS = 5, NO_AUTHENTICATION = 0, CONNECT = 1, IPV4 = 1, NAME = 3, IPV6 = 4, PORT_BYTES = 2 };

static const char NO_ANSWER[] = "the proxy did not answer";
static const char LONG_HOST[] = "the host's name is too long";
static const char WANTS_PASSWORD[] = "the proxy wants a password";
static const char REFUSED[] = "the proxy refused the connection";

const char *tunnel_http(const tunnel_io_t *io, const char *host, uint16_t port) {
    if (strlen(host) > MAX_HOST_BYTES) return LONG_HOST;
    char request[2 * MAX_HOST_BYTES + 48];
    const int length = snprintf(request, sizeof request, "CONNECT %s:%d HTTP/1.1\r\nHost: %s:%d\r\n\r\n",
                                host, port, host, port);
    char status[sizeof "HTTP/1.1 200"] = "";
    if (!io->write(io->connection, request, length)) return NO_ANSWER;
    if (!io->read(io->connection, status, sizeof status - 1)) return NO_ANSWER;

    if (strncmp(status, "HTTP/1.", 7) != 0) return "the proxy does not speak HTTP";
    if (strcmp(status + 9, "407") == 0) return WANTS_PASSWORD;
    if (status[9] != '2') return REFUSED;
    for (int count = 0, line_ends = 0; line_ends < 2; count++) {
        char byte;
        if (count == MAX_HTTP_ANSWER_BYTES) return "the proxy's answer is too long";
        if (!io->read(io->connection, &byte, 1)) return NO_ANSWER;
        if (byte != '\r') line_ends = byte == '\n' ? line_ends + 1 : 0;
    }
    return NULL;
}

/** RFC 1928. */
const char *tunnel_socks5(const tunnel_io_t *io, const char *host, uint16_t port) {
    const size_t host_length = strlen(host);
    if (host_length > MAX_HOST_BYTES) return LONG_HOST;
    uint8_t answer[MAX_HOST_BYTES + PORT_BYTES];
    if (!io->write(io->connection, (uint8_t[]){SOCKS, 1, NO_AUTHENTICATION}, 3)) return NO_ANSWER;
    if (!io->read(io->connection, answer, 2)) return NO_ANSWER;
    if (answer[0] != SOCKS) return "the proxy does not speak SOCKS5";
    if (answer[1] != NO_AUTHENTICATION) return WANTS_PASSWORD;

    uint8_t request[5 + MAX_HOST_BYTES + PORT_BYTES] = {SOCKS, CONNECT, 0, NAME, host_length};
    memcpy(request + 5, host, host_length);
    memcpy(request + 5 + host_length, (uint8_t[]){port >> 8, port & 0xFF}, PORT_BYTES);
    if (!io->write(io->connection, request, 5 + host_length + PORT_BYTES)) return NO_ANSWER;

    // The fifth byte is a name's length, or the first of an address.
    if (!io->read(io->connection, answer, 5)) return NO_ANSWER;
    if (answer[1] != 0) return REFUSED;
    const size_t rest = answer[3] == IPV4 ? 3 : answer[3] == IPV6 ? 15 : answer[4];
    return io->read(io->connection, answer, rest + PORT_BYTES) ? NULL : NO_ANSWER;
}
