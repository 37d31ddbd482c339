#pragma once

#include "cJSON.h"
#include <stdbool.h>
#include <stdint.h>

/** A URL, and the way to reach it. */
typedef struct {
    bool is_secure;
    char *host;
    uint16_t port;
    /** The request line and the Host header, less the method. */
    char *request_head;
    /** NULL without a proxy. */
    char *proxy_host;
    uint16_t proxy_port;
    bool is_socks;
} endpoint_t;

/** `scheme` is `http` or `ws`, which may have an s added. `proxy` is a `Proxy` or null. */
bool endpoint_parse(endpoint_t *endpoint, const char *url, const char *scheme, const cJSON *proxy);
void endpoint_free(endpoint_t *endpoint);

/** Equal for endpoints that can share a connection. The caller's to free, or NULL. */
char *endpoint_route(const endpoint_t *endpoint);
