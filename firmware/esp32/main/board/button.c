#include "button.h"

#include "driver/gpio.h"
#include "esp_timer.h"
#include "events.h"
#include <stdatomic.h>

#define POLL_US 25000
/** The last four levels, oldest first. Two high and then two low is a press, and no bounce. */
#define LEVELS_MASK 0xF
#define PRESS 0xC

static atomic_bool is_ignored;

static void poll_button(void *unused) {
    static unsigned levels;
    levels = is_ignored ? 0 : (levels << 1 | gpio_get_level(BOOT_PIN)) & LEVELS_MASK;
    if (levels == PRESS) events_raise(SIGNAL_BUTTON);
}

void button_start(void) {
    esp_timer_handle_t timer;
    ESP_ERROR_CHECK(
        esp_timer_create(&(esp_timer_create_args_t){.callback = poll_button, .name = "button"}, &timer));
    ESP_ERROR_CHECK(esp_timer_start_periodic(timer, POLL_US));
}

void button_ignore(bool is_driven) {
    is_ignored = is_driven;
}
