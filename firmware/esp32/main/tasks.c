#include "tasks.h"

#include "esp_heap_caps.h"
#include "esp_system.h"
#include "freertos/FreeRTOS.h"
#include "freertos/idf_additions.h"

#define PRIORITY 5

void start_background_task(void (*run)(void *), void *argument, const char *name, size_t stack_bytes) {
    TaskHandle_t task;
    if (xTaskCreatePinnedToCoreWithCaps(run, name, stack_bytes, argument, PRIORITY, &task, 0,
                                        MALLOC_CAP_SPIRAM) != pdPASS) {
        esp_system_abort("There is no memory for a task.");
    }
}
