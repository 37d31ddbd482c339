#include "idle_connections.h"

#include "board/clock.h"
#include "capacity.h"
#include <stdlib.h>
#include <string.h>

#define MAX_IDLE_MS (5 * 60 * 1000)

typedef struct {
    stream_t *stream;
    char *route;
    int64_t since_ms;
} idle_t;

static idle_t idle[IDLE_HTTP_CONNECTIONS];
static portMUX_TYPE lock = portMUX_INITIALIZER_UNLOCKED;

static idle_t take_by_route(const char *route) {
    idle_t found = {0};
    portENTER_CRITICAL(&lock);
    for (int at = 0; at < IDLE_HTTP_CONNECTIONS && !found.stream; at++) {
        if (!idle[at].stream || strcmp(idle[at].route, route) != 0) continue;
        found = idle[at];
        idle[at] = (idle_t){0};
    }
    portEXIT_CRITICAL(&lock);
    return found;
}

stream_t *idle_connection_take(const job_t *job) {
    char *route = endpoint_route(&job->endpoint);
    const idle_t found = route ? take_by_route(route) : (idle_t){0};
    free(route);
    free(found.route);
    stream_t *stream = found.stream;
    if (!stream) return NULL;
    stream->link = job->link;
    stream->silence_ms = job->timeout_ms;
    // Anything that a server sends between requests is a goodbye.
    if (uptime_ms() - found.since_ms < MAX_IDLE_MS && stream_poll(stream) && stream->input_length == 0)
        return stream;
    stream_free(stream);
    return NULL;
}

void idle_connection_keep(const job_t *job, stream_t *stream) {
    idle_t leaving = {stream, endpoint_route(&job->endpoint), uptime_ms()};
    stream->link = NULL;
    if (leaving.route) {
        const idle_t arriving = leaving;
        portENTER_CRITICAL(&lock);
        idle_t *oldest = idle;
        for (int at = 1; at < IDLE_HTTP_CONNECTIONS; at++) {
            if (idle[at].since_ms < oldest->since_ms) oldest = &idle[at];
        }
        leaving = *oldest;
        *oldest = arriving;
        portEXIT_CRITICAL(&lock);
    }
    stream_free(leaving.stream);
    free(leaving.route);
}
