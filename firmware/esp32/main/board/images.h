/** The app images in the two slots. */
#pragma once

#include "esp_partition.h"
#include "hex.h"
#include <stdbool.h>

const esp_partition_t *running_slot(void);
const esp_partition_t *spare_slot(void);

/** Checks the image as the bootloader would, and gives its appended digest in hex. */
bool image_verify(const esp_partition_t *slot, char digest[SHA256_HEX_SIZE]);
/** Without checking it, which the bootloader has just done. */
const char *running_image_digest(void);
/** Stock's image, which a migration may leave in the other slot, has no way back. */
bool image_is_ours(const esp_partition_t *slot);
