/** The order in which the board comes up. */
#include "board/button.h"
#include "board/console.h"
#include "board/gpio.h"
#include "board/log.h"
#include "board/nvs_text.h"
#include "board/random.h"
#include "board/recovery.h"
#include "board/storage.h"
#include "board/wipe.h"
#include "esp_heap_caps.h"
#include "esp_system.h"
#include "esp_task_wdt.h"
#include "events.h"
#include "freertos/FreeRTOS.h"
#include "freertos/task.h"
#include "hal/wdt_hal.h"
#include "net/network.h"
#include "script/loop.h"

/** In internal RAM: a task with its stack in PSRAM may not touch the flash. */
#define STACK_BYTES (48 * 1024)
#define PRIORITY 4
#define CORE 1

/** The bootloader's watchdog has covered the boot so far, so no hang can outlast a trial. */
static void hand_over_watchdog(void) {
    ESP_ERROR_CHECK(esp_task_wdt_add(NULL));
    wdt_hal_context_t watchdog = RWDT_HAL_CONTEXT_DEFAULT();
    wdt_hal_write_protect_disable(&watchdog);
    wdt_hal_disable(&watchdog);
    wdt_hal_write_protect_enable(&watchdog);
}

/** The script's task, which alone uses the flash. */
static void boot(void *unused) {
    hand_over_watchdog();
    wipe_if_asked();
    nvs_text_start();
    // Before recovery, which may pause while the outputs of a crashed boot are still driving.
    gpio_start();
    button_start();
    const bool management_only = recovery_start();
    storage_start();
    random_start();
    network_start();
    // The drivers now have their small buffers in internal RAM. From here on, malloc prefers PSRAM.
    heap_caps_malloc_extmem_enable(0);
    script_run(management_only);
}

void app_main(void) {
    events_start();
    console_start();
    log_start();
    if (xTaskCreatePinnedToCore(boot, "script", STACK_BYTES, NULL, PRIORITY, NULL, CORE) != pdPASS) {
        esp_system_abort("There is no memory for the script's task.");
    }
}
