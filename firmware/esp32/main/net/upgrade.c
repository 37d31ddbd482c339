#include "upgrade.h"

#include "esp_random.h"
#include "json_text.h"
#include "mbedtls/base64.h"
#include "mbedtls/sha1.h"
#include <stdio.h>
#include <string.h>
#include <strings.h>

#define KEY_LENGTH 24
#define PROOF_LENGTH 28
#define GUID "258EAFA5-E914-47DA-95CA-C5AB0DC85B11"
#define UPGRADE_HEADERS "Upgrade: websocket\r\nConnection: Upgrade\r\n"

static void prove(const char *key, char proof[PROOF_LENGTH + 1]) {
    char text[KEY_LENGTH + sizeof GUID];
    uint8_t digest[20];
    snprintf(text, sizeof text, "%.*s" GUID, KEY_LENGTH, key);
    mbedtls_sha1((const uint8_t *)text, strlen(text), digest);
    mbedtls_base64_encode((uint8_t *)proof, PROOF_LENGTH + 1, &(size_t){0}, digest, sizeof digest);
}

static bool write_text(stream_t *stream, const char *text) {
    return stream_write(stream, text, strlen(text));
}

bool upgrade_accept(stream_t *stream, http_message_t *request) {
    if (!http_read_head(request, stream)) return false;
    const char *key = json_text(request->headers, "sec-websocket-key");
    if (request->parser.method != HTTP_GET || !request->parser.upgrade || strlen(key) != KEY_LENGTH ||
        strcasecmp(json_text(request->headers, "upgrade"), "websocket") != 0 ||
        strcmp(json_text(request->headers, "sec-websocket-version"), "13") != 0) {
        write_text(stream, "HTTP/1.1 426 Upgrade Required\r\nSec-WebSocket-Version: 13\r\n"
                           "Connection: close\r\nContent-Length: 0\r\n\r\n");
        return false;
    }
    char proof[PROOF_LENGTH + 1], answer[160];
    prove(key, proof);
    snprintf(answer, sizeof answer,
             "HTTP/1.1 101 Switching Protocols\r\n" UPGRADE_HEADERS "Sec-WebSocket-Accept: %s\r\n\r\n",
             proof);
    return write_text(stream, answer);
}

bool upgrade_request(stream_t *stream, const endpoint_t *endpoint) {
    uint8_t nonce[16];
    char key[KEY_LENGTH + 1], proof[PROOF_LENGTH + 1], headers[128];
    esp_fill_random(nonce, sizeof nonce);
    mbedtls_base64_encode((uint8_t *)key, sizeof key, &(size_t){0}, nonce, sizeof nonce);
    prove(key, proof);
    snprintf(headers, sizeof headers,
             UPGRADE_HEADERS "Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: %s\r\n\r\n", key);

    http_message_t response;
    http_message_init(&response, HTTP_RESPONSE);
    bool is_open = write_text(stream, "GET ") && write_text(stream, endpoint->request_head) &&
                   write_text(stream, headers) && http_read_head(&response, stream);
    const int status = response.parser.status_code;
    if (is_open &&
        (status != 101 || strcmp(json_text(response.headers, "sec-websocket-accept"), proof) != 0)) {
        is_open = stream_fail(stream, "the server answered %d and opened no WebSocket", status);
    }
    http_message_free(&response);
    return is_open;
}
