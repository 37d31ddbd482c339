#pragma once

#include <stddef.h>

/** Must come before the radio starts, as it borrows the ADC for noise. */
void random_start(void);

/** Fit for keys, with or without the radio. For the script's task, in the form that Mbed TLS calls. */
int random_fill(void *unused, unsigned char *bytes, size_t length);
