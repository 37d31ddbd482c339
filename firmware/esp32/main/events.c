#include "events.h"

#include "esp_system.h"
#include "freertos/FreeRTOS.h"
#include "freertos/queue.h"
#include <stdatomic.h>
#include <stdlib.h>

#define QUEUE_LENGTH 8

static QueueHandle_t queue;
static atomic_uint signals;

/** An event with a field missing would mislead the script, where a reboot is reported. */
static void *allocate_or_abort(size_t size) {
    void *memory = malloc(size);
    if (!memory) esp_system_abort("There is no memory for an event.");
    return memory;
}

void events_start(void) {
    cJSON_InitHooks(&(cJSON_Hooks){.malloc_fn = allocate_or_abort, .free_fn = free});
    queue = xQueueCreate(QUEUE_LENGTH, sizeof(event_t));
    configASSERT(queue);
}

cJSON *event_fields(const char *type) {
    cJSON *fields = cJSON_CreateObject();
    cJSON_AddStringToObject(fields, "type", type);
    return fields;
}

void events_post(event_t event) {
    xQueueSend(queue, &event, portMAX_DELAY);
}

void events_raise(signal_t signal) {
    // An empty event wakes the script's task. If the queue is full, it is awake.
    if (atomic_fetch_or(&signals, signal) == 0) xQueueSend(queue, &(event_t){0}, 0);
}

bool events_take(event_t *event, int wait_ms) {
    const TickType_t wait = atomic_load(&signals) ? 0 : pdMS_TO_TICKS(wait_ms);
    return xQueueReceive(queue, event, wait) == pdTRUE && (event->fields || event->link);
}

unsigned events_take_signals(void) {
    return atomic_exchange(&signals, 0);
}

void event_free(const event_t *event) {
    cJSON_Delete(event->fields);
    free(event->bytes);
}
