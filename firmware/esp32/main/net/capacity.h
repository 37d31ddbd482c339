/** A connection has a task to itself, so that no handshake or stalled peer holds up another. */
#pragma once

#define MANAGEMENT_WORKERS 6
/** One more than the script admits, so that it can tell a fifth caller that it is full. */
#define GATEWAY_WORKERS 5
#define DIALLED_SOCKET_WORKERS 2
#define HTTP_WORKERS 4
#define WORKERS (MANAGEMENT_WORKERS + GATEWAY_WORKERS + DIALLED_SOCKET_WORKERS + HTTP_WORKERS)

#define IDLE_HTTP_CONNECTIONS 4
#define LISTENERS 2
/** Requests, or dialled sockets, that may wait for a worker. */
#define WAITING_JOBS 16

/** mDNS, SNTP and DNS use lwIP below its sockets. */
#define SOCKETS_NEEDED (WORKERS + IDLE_HTTP_CONNECTIONS + LISTENERS)
