#include "workers.h"

#include "capacity.h"
#include "esp_system.h"
#include "esp_vfs_eventfd.h"
#include "script/bridge.h"
#include "tasks.h"

#define STACK_BYTES (16 * 1024)

#ifdef CONFIG_LWIP_MAX_SOCKETS
_Static_assert(SOCKETS_NEEDED <= CONFIG_LWIP_MAX_SOCKETS, "lwIP has too few sockets");
#endif

void workers_start(void) {
    ESP_ERROR_CHECK(esp_vfs_eventfd_register(&(esp_vfs_eventfd_config_t){.max_fds = WORKERS}));
}

void worker_start(void (*run)(void *), void *argument, const char *name) {
    start_background_task(run, argument, name, STACK_BYTES);
}

int worker_new_wake(void) {
    const int wake = eventfd(0, 0);
    if (wake < 0) esp_system_abort("There is no eventfd for a worker.");
    return wake;
}

static void take_jobs(void *argument) {
    const pool_t *pool = argument;
    const int wake = worker_new_wake();
    for (;;) {
        job_t job;
        if (xQueueReceive(pool->jobs, &job, portMAX_DELAY) != pdTRUE) continue;
        job.link->wake = wake;
        pool->perform(&job);
        endpoint_free(&job.endpoint);
    }
}

JSValue pool_submit(JSContext *js, pool_t *pool, job_t *job) {
    if (!pool->jobs) {
        pool->jobs = xQueueCreate(WAITING_JOBS, sizeof(job_t));
        configASSERT(pool->jobs);
        for (int count = 0; count < pool->workers; count++) worker_start(take_jobs, pool, pool->name);
    }
    if (job->link && xQueueSend(pool->jobs, job, 0) == pdTRUE) {
        link_list(job->link);
        return JS_NewInt32(js, job->link->id);
    }
    if (job->link) link_free(job->link);
    endpoint_free(&job->endpoint);
    return fail(js, "busy", "The board has no room for another connection.");
}
