/** The BOOT button. */
#pragma once

#include <stdbool.h>

#define BOOT_PIN 0

/** Raises SIGNAL_BUTTON at each press from now on. */
void button_start(void);

/** A press opens the pairing window, so the script must not be able to make one by driving the pin. */
void button_ignore(bool is_driven);
