#include "tls.h"

#include "esp_crt_bundle.h"
#include <string.h>

static bool attach(stream_t *stream) {
    stream->tls = esp_tls_init();
    if (!stream->tls) return stream_fail(stream, "there is no memory for TLS");
    esp_tls_set_conn_sockfd(stream->tls, stream->socket);
    return true;
}

static bool fail_handshake(stream_t *stream) {
    esp_tls_error_handle_t errors;
    int code = 0;
    if (esp_tls_get_error_handle(stream->tls, &errors) == ESP_OK) {
        esp_tls_get_and_clear_last_error(errors, &code, NULL);
    }
    if (-code == MBEDTLS_ERR_X509_CERT_VERIFY_FAILED || -code == MBEDTLS_ERR_X509_FATAL_ERROR) {
        return stream_fail(stream, "the server's certificate is not trusted");
    }
    return stream_fail(stream, "the TLS handshake failed (error -0x%04x)", code);
}

/** A handshake's few kilobytes always fit the socket's buffer, so only input is ever waited for. */
bool tls_connect(stream_t *stream, const char *host) {
    if (!attach(stream)) return false;
    // In this state esp-tls takes the socket as connected, which lets TLS run through a tunnel.
    esp_tls_set_conn_state(stream->tls, ESP_TLS_CONNECTING);
    const esp_tls_cfg_t config = {.crt_bundle_attach = esp_crt_bundle_attach};
    for (;;) {
        const int result = esp_tls_conn_new_async(host, strlen(host), 0, &config, stream->tls);
        if (result != 0) return result > 0 || fail_handshake(stream);
        if (!stream_wait(stream, FOR_INPUT)) return false;
    }
}

bool tls_accept(stream_t *stream, const char *identity) {
    if (!attach(stream)) return false;
    esp_tls_cfg_server_t config = {
        .servercert_buf = (const unsigned char *)identity,
        .servercert_bytes = strlen(identity) + 1,
        .serverkey_buf = (const unsigned char *)identity,
        .serverkey_bytes = strlen(identity) + 1,
    };
    if (esp_tls_server_session_init(&config, stream->socket, stream->tls) != ESP_OK)
        return fail_handshake(stream);
    for (int result; (result = esp_tls_server_session_continue_async(stream->tls)) != 0;) {
        if (result != ESP_TLS_ERR_SSL_WANT_READ && result != ESP_TLS_ERR_SSL_WANT_WRITE)
            return fail_handshake(stream);
        if (!stream_wait(stream, FOR_INPUT)) return false;
    }
    esp_tls_set_conn_state(stream->tls, ESP_TLS_DONE);
    return true;
}
