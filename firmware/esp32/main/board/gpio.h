#pragma once

/** Drives again the outputs that a planned restart kept, and releases all others. */
void gpio_start(void);

/** Latches the outputs, just before a planned restart. */
void gpio_keep_outputs(void);

/** A restart alone would leave the pins driving until `gpio_start`. */
void gpio_release_all(void);
