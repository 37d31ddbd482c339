#include "http_request.h"

#include "json_text.h"
#include <stdio.h>
#include <string.h>

static const cJSON *first_header(const cJSON *request) {
    const cJSON *headers = cJSON_GetObjectItem(request, "headers");
    return headers ? headers->child : NULL;
}

bool http_headers_are_valid(const cJSON *request) {
    for (const cJSON *header = first_header(request); header; header = header->next) {
        if (!cJSON_IsString(header) || !header->string) return false;
        if (strpbrk(header->string, "\r\n: ") || strpbrk(header->valuestring, "\r\n")) return false;
    }
    return true;
}

static size_t room_for_head(const cJSON *request, const endpoint_t *endpoint) {
    size_t room = sizeof "POST Content-Length: 4294967295\r\n\r\n" + strlen(endpoint->request_head);
    for (const cJSON *header = first_header(request); header; header = header->next) {
        room += strlen(header->string) + strlen(header->valuestring) + strlen(": \r\n");
    }
    return room;
}

chunk_t *http_compose(const cJSON *request, const endpoint_t *endpoint, const uint8_t *body, size_t length) {
    const bool is_post = strcmp(json_text(request, "method"), "POST") == 0;
    const size_t body_length = is_post ? length : 0;
    chunk_t *chunk = chunk_new(room_for_head(request, endpoint) + body_length);
    if (!chunk) return NULL;
    char *end = (char *)chunk->bytes;
    end += sprintf(end, "%s %s", is_post ? "POST" : "GET", endpoint->request_head);
    for (const cJSON *header = first_header(request); header; header = header->next) {
        end += sprintf(end, "%s: %s\r\n", header->string, header->valuestring);
    }
    if (is_post) end += sprintf(end, "Content-Length: %u\r\n", (unsigned)body_length);
    end += sprintf(end, "\r\n");
    memcpy(end, body, body_length);
    chunk->length = (uint8_t *)end - chunk->bytes + body_length;
    return chunk;
}
