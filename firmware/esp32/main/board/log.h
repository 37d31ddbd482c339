#pragma once

/** From here on, the SDK's lines go to the ring and through our console. */
void log_start(void);
