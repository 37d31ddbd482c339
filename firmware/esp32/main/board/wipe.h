/** Erasing all that an owner has left on the board. */
#pragma once

/** Leaves word for the next boot. */
void wipe_at_next_boot(void);

/** Comes before anything opens NVS or SPIFFS. The word goes last, so a power cut only delays the job. */
void wipe_if_asked(void);
