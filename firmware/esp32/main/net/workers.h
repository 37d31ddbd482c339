#pragma once

#include "endpoint.h"
#include "freertos/FreeRTOS.h"
#include "freertos/queue.h"
#include "link.h"
#include "quickjs.h"

typedef struct {
    link_t *link;
    endpoint_t endpoint;
    int timeout_ms;
} job_t;

/** Workers that take jobs in turn. They start with the first job. */
typedef struct {
    const char *name;
    int workers;
    /** Ends with `link_finish`. */
    void (*perform)(const job_t *job);
    QueueHandle_t jobs;
} pool_t;

void workers_start(void);

/** Starts a task with a stack fit for TLS, which should get its eventfd from `worker_new_wake`. */
void worker_start(void (*run)(void *), void *argument, const char *name);
int worker_new_wake(void);

/** Takes over the job's link and endpoint. Gives the link's id, or throws. */
JSValue pool_submit(JSContext *js, pool_t *pool, job_t *job);
