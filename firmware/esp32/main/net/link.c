#include "link.h"

#include <stdlib.h>
#include <unistd.h>

static atomic_int last_id;
static link_t *listed;

link_t *link_new(link_kind_t kind) {
    link_t *link = calloc(1, sizeof *link);
    if (!link) return NULL;
    link->kind = kind;
    link->id = ++last_id;
    link->wake = -1;
    return link;
}

cJSON *link_event(const link_t *link, const char *type) {
    cJSON *fields = event_fields(type);
    cJSON_AddNumberToObject(fields, link->kind == LINK_REQUEST ? "request" : "socket", link->id);
    return fields;
}

void link_post(link_t *link, cJSON *fields, uint8_t *bytes, size_t length) {
    events_post((event_t){.fields = fields, .bytes = bytes, .length = length, .link = link});
}

void link_finish(link_t *link, cJSON *fields) {
    events_post((event_t){.fields = fields, .link = link, .is_last = true});
}

void link_list(link_t *link) {
    link->next = listed;
    link->is_listed = true;
    listed = link;
}

void link_free(link_t *link) {
    link_t **place = &listed;
    while (*place && *place != link) place = &(*place)->next;
    if (*place) *place = link->next;
    chunks_drop_all(&link->output);
    free(link);
}

link_t *link_find(int64_t id) {
    for (link_t *link = listed; link; link = link->next) {
        if (link->id == id) return link->is_silenced ? NULL : link;
    }
    return NULL;
}

link_t *links_first(void) {
    return listed;
}

bool links_have_output(void) {
    for (link_t *link = listed; link; link = link->next) {
        if (link->kind != LINK_REQUEST && chunks_first(&link->output)) return true;
    }
    return false;
}

void link_wake(link_t *link) {
    const uint64_t one = 1;
    const int wake = link->wake;
    // This fails only for a counter that is full, and so already set.
    if (wake >= 0) (void)!write(wake, &one, sizeof one);
}

void link_abort(link_t *link) {
    link->aborted = true;
    link_wake(link);
}

bool link_admit(const event_t *event) {
    link_t *link = event->link;
    const bool is_wanted = event->fields && !link->is_silenced;
    if (!link->is_listed) link_list(link);
    link->is_open = true;
    if (event->is_last) link_free(link);
    return is_wanted;
}
