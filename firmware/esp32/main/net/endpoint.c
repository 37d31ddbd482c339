#include "endpoint.h"

#include "http_parser.h"
#include "json_text.h"
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define MAX_URL_BYTES 8192

static __attribute__((format(printf, 1, 2))) char *print(const char *format, ...) {
    char *text;
    va_list values;
    va_start(values, format);
    const int length = vasprintf(&text, format, values);
    va_end(values);
    return length < 0 ? NULL : text;
}

/** Escapes what may not stand in a request line, such as spaces and letters beyond ASCII. */
static char *escape(const char *url) {
    char *escaped = malloc(3 * strlen(url) + 1), *end = escaped;
    if (!escaped) return NULL;
    for (const uint8_t *byte = (const uint8_t *)url; *byte && *byte != '#'; byte++) {
        end += snprintf(end, 4, *byte > ' ' && *byte < 0x7F ? "%c" : "%%%02X", *byte);
    }
    *end = '\0';
    return escaped;
}

static bool parse_url(endpoint_t *endpoint, const char *url, const char *scheme) {
    const size_t scheme_length = strlen(scheme);
    if (strncasecmp(url, scheme, scheme_length) != 0) return false;
    endpoint->is_secure = strncasecmp(url + scheme_length, "s:", 2) == 0;
    if (!endpoint->is_secure && url[scheme_length] != ':') return false;

    struct http_parser_url parts;
    http_parser_url_init(&parts);
    if (http_parser_parse_url(url, strlen(url), false, &parts) != 0) return false;
    const char *host = url + parts.field_data[UF_HOST].off;
    const int authority_length = strcspn(host, "/?");
    const char *target = host + authority_length;
    endpoint->port = parts.port ? parts.port : endpoint->is_secure ? 443 : 80;
    endpoint->host = strndup(host, parts.field_data[UF_HOST].len);
    endpoint->request_head =
        print("%s%s HTTP/1.1\r\nHost: %.*s\r\n", *target == '/' ? "" : "/", target, authority_length, host);
    return endpoint->host && endpoint->request_head;
}

static bool parse_proxy(endpoint_t *endpoint, const cJSON *proxy) {
    if (cJSON_IsNull(proxy)) return true;
    const double port = cJSON_GetNumberValue(cJSON_GetObjectItem(proxy, "port"));
    if (!(port >= 1 && port <= UINT16_MAX)) return false;
    endpoint->proxy_port = port;
    endpoint->is_socks = strcmp(json_text(proxy, "type"), "socks5") == 0;
    endpoint->proxy_host = strdup(json_text(proxy, "host"));
    return endpoint->proxy_host != NULL;
}

bool endpoint_parse(endpoint_t *endpoint, const char *url, const char *scheme, const cJSON *proxy) {
    *endpoint = (endpoint_t){0};
    char *escaped = strlen(url) <= MAX_URL_BYTES ? escape(url) : NULL;
    const bool is_valid = escaped && parse_url(endpoint, escaped, scheme) && parse_proxy(endpoint, proxy);
    free(escaped);
    if (!is_valid) endpoint_free(endpoint);
    return is_valid;
}

void endpoint_free(endpoint_t *endpoint) {
    free(endpoint->host);
    free(endpoint->request_head);
    free(endpoint->proxy_host);
    *endpoint = (endpoint_t){0};
}

char *endpoint_route(const endpoint_t *endpoint) {
    return print("%d %s %d %d %s %d", endpoint->is_secure, endpoint->host, endpoint->port, endpoint->is_socks,
                 endpoint->proxy_host ? endpoint->proxy_host : "", endpoint->proxy_port);
}
