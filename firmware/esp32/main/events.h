/** The way from any task to the script's. */
#pragma once

#include "cJSON.h"
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/** A `HostEvent`. Posting hands over `fields` and `bytes`, which come from malloc. */
typedef struct {
    cJSON *fields;
    uint8_t *bytes;
    size_t length;
    /** The request or socket that it concerns, if any, and whether its worker is done with that. */
    struct link *link;
    bool is_last;
} event_t;

/** Events that carry nothing, so that many can be one and raising never waits. */
typedef enum { SIGNAL_LOG = 1, SIGNAL_CONSOLE = 2, SIGNAL_BUTTON = 4 } signal_t;

void events_start(void);
cJSON *event_fields(const char *type);

/** Not for the script's task: it waits for room, which holds back a peer that outpaces the script. */
void events_post(event_t event);
void events_raise(signal_t signal);

/** False if the time ran out or a signal was raised. */
bool events_take(event_t *event, int wait_ms);
unsigned events_take_signals(void);
void event_free(const event_t *event);
