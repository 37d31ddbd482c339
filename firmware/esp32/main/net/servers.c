#include "servers.h"

#include "board/clock.h"
#include "capacity.h"
#include "contract.h"
#include "esp_log.h"
#include "freertos/FreeRTOS.h"
#include "freertos/semphr.h"
#include "freertos/task.h"
#include "identity.h"
#include "socket_session.h"
#include "tls.h"
#include "upgrade.h"
#include "workers.h"
#include <fcntl.h>
#include <netinet/in.h>
#include <string.h>
#include <sys/select.h>
#include <sys/socket.h>
#include <unistd.h>

/** For TLS and the upgrade together, while other handshakes share the core. */
#define HANDSHAKE_MS 10000
#define BACKLOG 4
#define ACCEPT_RETRY_MS 100

typedef struct {
    const char *name;
    uint16_t port;
    int workers;
    /** NULL without TLS. */
    const char *identity;
    int listener;
    /** Held by the one idle worker that waits for a caller. With none idle, callers wait their turn. */
    SemaphoreHandle_t turn;
} server_t;

static const char TAG[] = "servers";
static server_t management = {.name = "management", .port = MANAGEMENT_PORT, .workers = MANAGEMENT_WORKERS};
static server_t gateway = {.name = "gateway", .port = GATEWAY_PORT, .workers = GATEWAY_WORKERS};

static int await_caller(const server_t *server) {
    xSemaphoreTake(server->turn, portMAX_DELAY);
    fd_set readable;
    FD_ZERO(&readable);
    FD_SET(server->listener, &readable);
    select(server->listener + 1, &readable, NULL, NULL, NULL);
    const int caller = accept(server->listener, NULL, NULL);
    if (caller < 0) vTaskDelay(pdMS_TO_TICKS(ACCEPT_RETRY_MS));
    xSemaphoreGive(server->turn);
    return caller;
}

static void serve_caller(const server_t *server, int caller, link_t *link) {
    stream_t *stream = stream_new(caller, link, HANDSHAKE_MS, uptime_ms() + HANDSHAKE_MS);
    http_message_t request;
    http_message_init(&request, HTTP_REQUEST);
    if (stream && (!server->identity || tls_accept(stream, server->identity)) &&
        upgrade_accept(stream, &request)) {
        socket_serve(stream, server->name, request.target.bytes, request.headers);
    } else {
        stream_free(stream);
        link_finish(link, NULL);
    }
    http_message_free(&request);
}

static void serve_callers(void *argument) {
    const server_t *server = argument;
    const int wake = worker_new_wake();
    for (;;) {
        const int caller = await_caller(server);
        if (caller < 0) continue;
        link_t *link = link_new(LINK_ACCEPTED);
        if (link) {
            link->wake = wake;
            serve_caller(server, caller, link);
        } else {
            close(caller);
        }
    }
}

/** Bound to no address, it serves whenever there is a network, whatever address that gives. */
static int open_listener(uint16_t port) {
    const struct sockaddr_in address = {.sin_family = AF_INET, .sin_port = htons(port)};
    const int listener = socket(AF_INET, SOCK_STREAM, 0);
    if (listener < 0) return -1;
    setsockopt(listener, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int));
    fcntl(listener, F_SETFL, O_NONBLOCK);
    if (bind(listener, (const struct sockaddr *)&address, sizeof address) == 0 &&
        listen(listener, BACKLOG) == 0) {
        return listener;
    }
    close(listener);
    return -1;
}

void server_start(const char *name) {
    server_t *server = strcmp(name, gateway.name) == 0 ? &gateway : &management;
    if (server->turn) return;
    if (server == &management && !(server->identity = identity_load())) {
        ESP_LOGE(TAG, "The board has no certificate, so it can be managed only over USB.");
        return;
    }
    server->listener = open_listener(server->port);
    if (server->listener < 0) {
        ESP_LOGE(TAG, "Port %d cannot be opened.", server->port);
        return;
    }
    server->turn = xSemaphoreCreateMutex();
    configASSERT(server->turn);
    for (int count = 0; count < server->workers; count++) worker_start(serve_callers, server, server->name);
}
