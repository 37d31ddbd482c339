#include "sockets.h"

#include "board/clock.h"
#include "capacity.h"
#include "contract.h"
#include "dial.h"
#include "hex.h"
#include "identity.h"
#include "logic/websocket.h"
#include "script/bridge.h"
#include "script/values.h"
#include "servers.h"
#include "socket_session.h"
#include "upgrade.h"

static void perform(const job_t *job) {
    net_error_t error;
    stream_t *stream = dial(job, &error);
    if (stream) {
        stream->deadline_ms = uptime_ms() + job->timeout_ms;
        if (upgrade_request(stream, &job->endpoint)) {
            socket_serve(stream, NULL, "", NULL);
            return;
        }
        error = net_error_of(stream, "response");
        stream_free(stream);
    }
    socket_finish(job->link, error.message);
}

static pool_t pool = {.name = "socket", .workers = DIALLED_SOCKET_WORKERS, .perform = perform};

static link_t *find_socket(int64_t id) {
    link_t *link = link_find(id);
    return link && link->kind != LINK_REQUEST ? link : NULL;
}

static void close_link(link_t *link, int code, const char *reason) {
    link->is_silenced = true;
    if (link->is_open && socket_queue_close(link, code, reason)) {
        link->closing = true;
        link_wake(link);
    } else {
        link_abort(link);
    }
}

void sockets_close_all(void) {
    for (link_t *link = links_first(); link; link = link->next) {
        if (link->kind != LINK_REQUEST && !link->is_silenced) close_link(link, WS_GOING_AWAY, "");
    }
}

static JSValue listen_for(JSContext *js, const arg_t *args) {
    server_start(args[0].text);
    return JS_UNDEFINED;
}

static JSValue describe_management(JSContext *js, const arg_t *args) {
    char digest[SHA256_HEX_SIZE];
    cJSON *server = cJSON_CreateObject();
    cJSON_AddNumberToObject(server, "port", MANAGEMENT_PORT);
    cJSON_AddItemToObject(server, "certificateSha256",
                          identity_fingerprint(digest) ? cJSON_CreateString(digest) : cJSON_CreateNull());
    return value_of_json(js, server);
}

static JSValue connect_to(JSContext *js, const arg_t *args) {
    job_t job = {.timeout_ms = SOCKET_STALL_MS};
    cJSON *proxy = json_of_value(js, args[1].value);
    const bool is_valid = endpoint_parse(&job.endpoint, args[0].text, "ws", proxy);
    cJSON_Delete(proxy);
    if (!is_valid) return fail(js, "invalid", "The URL is not valid.");
    job.link = link_new(LINK_DIALLED);
    return pool_submit(js, &pool, &job);
}

static JSValue send_frame(JSContext *js, const arg_t *args) {
    link_t *link = find_socket(args[0].number);
    if (!link || !link->is_open || link->aborted) return JS_UNDEFINED;
    const int opcode = JS_IsString(args[1].value) ? WS_TEXT : WS_BINARY;
    if (socket_queue_frame(link, opcode, args[1].bytes, args[1].length)) {
        link_wake(link);
    } else {
        link_abort(link);
    }
    return JS_UNDEFINED;
}

static JSValue close_socket(JSContext *js, const arg_t *args) {
    link_t *link = find_socket(args[0].number);
    if (link) close_link(link, args[1].number, args[2].text);
    return JS_UNDEFINED;
}

const call_t sockets_calls[] = {
    {"listen", "s", listen_for}, {"management", "", describe_management}, {"connect", "sv", connect_to},
    {"send", "nf", send_frame},  {"close", "nnt", close_socket},          {0},
};
