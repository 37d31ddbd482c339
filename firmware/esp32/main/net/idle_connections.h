/** HTTP connections kept between requests, as a TLS handshake costs over a second. */
#pragma once

#include "stream.h"
#include "workers.h"

/** A connection to the job's endpoint that still looks alive, or NULL. */
stream_t *idle_connection_take(const job_t *job);

/** Takes the stream over. The one that has been idle longest makes room for it. */
void idle_connection_keep(const job_t *job, stream_t *stream);
