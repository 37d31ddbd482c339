/** `Host.http`. */
#include "board/clock.h"
#include "capacity.h"
#include "dial.h"
#include "http_message.h"
#include "http_request.h"
#include "idle_connections.h"
#include "json_text.h"
#include "script/bridge.h"
#include "script/values.h"
#include <sys/param.h>

/** A kept connection that fails this soon, unanswered, was already dead: the server never had the request. */
#define STALE_WITHIN_MS 2000

static bool relay_response(link_t *link, stream_t *stream, http_message_t *response) {
    if (!http_read_head(response, stream)) return false;
    cJSON *fields = link_event(link, "http-response");
    cJSON_AddNumberToObject(fields, "status", response->parser.status_code);
    cJSON_AddItemToObject(fields, "headers", response->headers);
    response->headers = NULL;
    link_post(link, fields, NULL, 0);
    for (;;) {
        const bool is_read = http_read_body(response, stream);
        const growing_text_t piece = response->body;
        response->body = (growing_text_t){0};
        if (piece.bytes) link_post(link, link_event(link, "http-data"), (uint8_t *)piece.bytes, piece.length);
        if (!is_read || response->is_complete) return is_read;
    }
}

typedef enum { ANSWERED, FAILED, FAILED_AT_ONCE } outcome_t;

/** Takes the stream over. */
static outcome_t exchange(const job_t *job, stream_t *stream, net_error_t *error) {
    const int64_t start_ms = uptime_ms();
    const chunk_t *request = chunks_first(&job->link->output);
    http_message_t response;
    http_message_init(&response, HTTP_RESPONSE);
    // A server may answer and close before it has read the whole request, so the answer is read either way.
    const bool is_sent = stream_write(stream, request->bytes, request->length);
    outcome_t outcome = ANSWERED;
    if (!relay_response(job->link, stream, &response)) {
        *error = net_error_of(stream, "response");
        const bool is_stale =
            !response.has_begun && !stream->has_timed_out && uptime_ms() - start_ms < STALE_WITHIN_MS;
        outcome = is_stale ? FAILED_AT_ONCE : FAILED;
    }
    if (outcome == ANSWERED && is_sent && stream->input_length == 0 &&
        http_should_keep_alive(&response.parser)) {
        idle_connection_keep(job, stream);
    } else {
        stream_free(stream);
    }
    http_message_free(&response);
    return outcome;
}

static void perform(const job_t *job) {
    net_error_t error;
    stream_t *kept = job->link->aborted ? NULL : idle_connection_take(job);
    outcome_t outcome = kept ? exchange(job, kept, &error) : FAILED_AT_ONCE;
    if (outcome == FAILED_AT_ONCE) {
        stream_t *fresh = dial(job, &error);
        outcome = fresh ? exchange(job, fresh, &error) : FAILED;
    }
    cJSON *fields = link_event(job->link, outcome == ANSWERED ? "http-end" : "http-error");
    if (outcome != ANSWERED) {
        cJSON_AddStringToObject(fields, "stage", error.stage);
        cJSON_AddStringToObject(fields, "message", error.message);
    }
    link_finish(job->link, fields);
}

static pool_t pool = {.name = "http", .workers = HTTP_WORKERS, .perform = perform};

static JSValue submit(JSContext *js, const cJSON *request, const arg_t *body) {
    const double timeout_ms = cJSON_GetNumberValue(cJSON_GetObjectItem(request, "timeoutMs"));
    if (!(timeout_ms > 0)) return fail(js, "invalid", "The request is not valid.");
    if (!http_headers_are_valid(request)) return fail(js, "invalid", "A header is not valid.");
    job_t job = {.timeout_ms = MIN(timeout_ms, INT32_MAX)};
    // The URL stays out of the message, as it may hold a token.
    if (!endpoint_parse(&job.endpoint, json_text(request, "url"), "http",
                        cJSON_GetObjectItem(request, "proxy"))) {
        return fail(js, "invalid", "The URL is not valid.");
    }
    job.link = link_new(LINK_REQUEST);
    if (job.link && !chunks_push(&job.link->output,
                                 http_compose(request, &job.endpoint, body->bytes, body->length), SIZE_MAX)) {
        link_free(job.link);
        job.link = NULL;
    }
    return pool_submit(js, &pool, &job);
}

static JSValue start_request(JSContext *js, const arg_t *args) {
    cJSON *request = json_of_value(js, args[0].value);
    const JSValue result = submit(js, request, &args[1]);
    cJSON_Delete(request);
    return result;
}

static JSValue abort_request(JSContext *js, const arg_t *args) {
    link_t *link = link_find(args[0].number);
    if (link && link->kind == LINK_REQUEST) {
        link->is_silenced = true;
        link_abort(link);
    }
    return JS_UNDEFINED;
}

const call_t http_calls[] = {{"request", "vb", start_request}, {"abort", "n", abort_request}, {0}};
