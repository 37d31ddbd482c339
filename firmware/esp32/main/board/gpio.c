#include "gpio.h"

#include "button.h"
#include "console.h"
#include "driver/gpio.h"
#include "esp_rom_sys.h"
#include "esp_system.h"
#include "json_text.h"
#include "pixel.h"
#include "records.h"
#include "script/bridge.h"
#include "script/values.h"
#include <string.h>

#define PIN_COUNT 49
/** A pull of 45 kilohms takes a moment to move a wire, and the script reads the pin next. */
#define PULL_SETTLE_US 20
#define OUTPUTS_RECORD "outputs"

/** Letters, so that the states of all pins are a string to keep. */
enum { UNSET = '-', INPUT = 'i', PULLED_UP = 'u', PULLED_DOWN = 'd', LOW = '0', HIGH = '1' };

static char states[PIN_COUNT + 1];

/** There are no pins 22 to 25. USB takes 19 and 20, and flash and octal PSRAM 26 to 37. */
static bool is_usable(int64_t pin) {
    return pin <= 18 || pin == 21 || (pin >= 38 && pin < PIN_COUNT);
}

/** Giving one of these a direction takes it from the UART. */
static bool is_console_pin(int pin) {
    return pin == CONSOLE_TX_PIN || pin == CONSOLE_RX_PIN;
}

static bool is_output(char state) {
    return state == LOW || state == HIGH;
}

static esp_err_t configure(int pin, char state) {
    if (pin == BOOT_PIN) button_ignore(is_output(state));
    // The level goes first, so that the pin never shows the other one.
    if (is_output(state)) gpio_set_level(pin, state == HIGH);
    const bool is_configured = is_output(state) && is_output(states[pin]);
    states[pin] = state;
    if (is_configured) return ESP_OK;
    const bool is_pulled_up = state == PULLED_UP || pin == BOOT_PIN;
    return gpio_config(&(gpio_config_t){
        .pin_bit_mask = 1ULL << pin,
        .mode = is_output(state) ? GPIO_MODE_INPUT_OUTPUT : GPIO_MODE_INPUT,
        .pull_up_en = is_pulled_up ? GPIO_PULLUP_ENABLE : GPIO_PULLUP_DISABLE,
        .pull_down_en = state == PULLED_DOWN && !is_pulled_up ? GPIO_PULLDOWN_ENABLE : GPIO_PULLDOWN_DISABLE,
    });
}

void gpio_start(void) {
    cJSON *record = record_load(OUTPUTS_RECORD);
    const char *kept = json_text(record, "states");
    const bool is_planned = esp_reset_reason() == ESP_RST_SW && strlen(kept) == PIN_COUNT;
    memset(states, UNSET, PIN_COUNT);
    for (int pin = 0; pin < PIN_COUNT; pin++) {
        if (!is_usable(pin)) continue;
        // A crash resets the cores but not the pins, which would go on driving while we call them unset.
        if (is_planned && is_output(kept[pin])) {
            configure(pin, kept[pin]);
        } else if (is_console_pin(pin)) {
            gpio_input_enable(pin);
        } else {
            gpio_set_direction(pin, GPIO_MODE_INPUT);
        }
        gpio_hold_dis(pin);
    }
    if (record) record_erase(OUTPUTS_RECORD);
    cJSON_Delete(record);
}

void gpio_keep_outputs(void) {
    if (!strchr(states, LOW) && !strchr(states, HIGH)) return;
    cJSON *record = cJSON_CreateObject();
    cJSON_AddStringToObject(record, "states", states);
    if (!record_save(OUTPUTS_RECORD, record)) return;
    for (int pin = 0; pin < PIN_COUNT; pin++) {
        // Held low through a reset, BOOT could start the ROM's loader in place of the firmware.
        if (is_output(states[pin]) && pin != BOOT_PIN) gpio_hold_en(pin);
    }
}

void gpio_release_all(void) {
    for (int pin = 0; pin < PIN_COUNT; pin++) {
        if (states[pin] != UNSET) configure(pin, UNSET);
    }
}

static JSValue refuse(JSContext *js, int64_t pin) {
    return fail(js, "invalid", "GPIO %lld cannot be used.", (long long)pin);
}

static JSValue read_pin(JSContext *js, const arg_t *args) {
    if (!is_usable(args[0].number)) return refuse(js, args[0].number);
    const int pin = args[0].number;
    cJSON *reading = cJSON_CreateObject();
    const char *mode = is_output(states[pin]) ? "output" : states[pin] == UNSET ? "unset" : "input";
    cJSON_AddStringToObject(reading, "mode", mode);
    cJSON_AddNumberToObject(reading, "level", gpio_get_level(pin));
    return value_of_json(js, reading);
}

static JSValue set_pin(JSContext *js, int64_t pin, char state) {
    return is_usable(pin) ? done_or_fail(js, configure(pin, state), "Setting the pin") : refuse(js, pin);
}

static JSValue drive_pin(JSContext *js, const arg_t *args) {
    return set_pin(js, args[0].number, args[1].number ? HIGH : LOW);
}

static JSValue release_pin(JSContext *js, const arg_t *args) {
    const char *pull = args[1].text;
    const char state = !strcmp(pull, "up") ? PULLED_UP : !strcmp(pull, "down") ? PULLED_DOWN : INPUT;
    const JSValue result = set_pin(js, args[0].number, state);
    esp_rom_delay_us(PULL_SETTLE_US);
    return result;
}

static JSValue light_pin(JSContext *js, const arg_t *args) {
    if (!is_usable(args[0].number)) return refuse(js, args[0].number);
    const int pin = args[0].number;
    const bool is_lit = JS_ToBool(js, args[1].value) > 0;
    const esp_err_t error = pixel_send(pin, is_lit);
    states[pin] = UNSET;
    if (error != ESP_OK) return done_or_fail(js, error, "Lighting the LED");
    return set_pin(js, pin, is_lit ? HIGH : UNSET);
}

const call_t gpio_calls[] = {{"light", "nv", light_pin},
                             {"read", "n", read_pin},
                             {"drive", "nn", drive_pin},
                             {"release", "ns", release_pin},
                             {0}};
