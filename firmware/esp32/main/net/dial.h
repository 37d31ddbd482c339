#pragma once

#include "stream.h"
#include "workers.h"

typedef struct {
    /** A `NetworkStage`. */
    const char *stage;
    char message[128];
} net_error_t;

/** Connects to the job's endpoint, through its proxy and with TLS as it asks. NULL comes with the error. */
stream_t *dial(const job_t *job, net_error_t *error);

/** Describes the stream's failure, as a timeout if it was one. */
net_error_t net_error_of(const stream_t *stream, const char *stage);
