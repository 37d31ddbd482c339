#pragma once

#include "esp_err.h"
#include <stdbool.h>

/** Sends one WS2812 pixel, dim white or dark, and leaves the pin undriven. */
esp_err_t pixel_send(int pin, bool is_lit);
