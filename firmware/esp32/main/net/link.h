/**
 * What the script's task and a worker share of one request or socket.
 *
 * The worker's last act is `link_finish`. The script's task frees the link on taking that event, which the
 * queue puts after all others that point to it.
 */
#pragma once

#include "chunks.h"
#include "events.h"
#include <stdatomic.h>

typedef enum { LINK_REQUEST, LINK_ACCEPTED, LINK_DIALLED } link_kind_t;

typedef struct link {
    link_kind_t kind;
    int id;
    /** An HTTP request, or whole WebSocket frames. */
    chunks_t output;
    /** The worker's eventfd, once there is a worker. */
    atomic_int wake;
    /** Tells the worker to stop at once. */
    atomic_bool aborted;
    /** Tells the worker to stop when the output has gone. */
    atomic_bool closing;

    /** The rest is the script's task's own. */
    struct link *next;
    bool is_listed, is_open, is_silenced;
} link_t;

/** NULL if memory is short. */
link_t *link_new(link_kind_t kind);

/** For workers: the fields of an event about the link, and ways to post them. */
cJSON *link_event(const link_t *link, const char *type);
void link_post(link_t *link, cJSON *fields, uint8_t *bytes, size_t length);
/** `fields` is NULL if the script never heard of the link. */
void link_finish(link_t *link, cJSON *fields);

/** For the script's task, from here on. */
void link_list(link_t *link);
void link_free(link_t *link);
/** Only a link that the script still wants to hear of. */
link_t *link_find(int64_t id);
link_t *links_first(void);
bool links_have_output(void);
void link_wake(link_t *link);
void link_abort(link_t *link);
/** Keeps the books for an event that has a link, and says whether the script should get it. */
bool link_admit(const event_t *event);
