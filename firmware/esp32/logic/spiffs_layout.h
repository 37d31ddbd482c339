/** What the host needs from a SPIFFS partition and cannot get from the SDK, for stock's geometry. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define SPIFFS_BLOCK_BYTES 4096

typedef struct {
    size_t blocks;
    bool (*read)(size_t offset, void *bytes, size_t length);
    bool (*write)(size_t offset, const void *bytes, size_t length);
} spiffs_flash_t;

typedef void (*spiffs_visitor_t)(const char *name, uint32_t size, void *context);

/** Names and sizes in one pass. The SDK's directory gives no sizes, and each `stat` is another pass. */
bool spiffs_list(const spiffs_flash_t *flash, spiffs_visitor_t visit, void *context);

/** Whether files were written with 32-byte names. Such a partition mounts, and is then misread. */
bool spiffs_has_short_names(const spiffs_flash_t *flash);

/**
 * Formats a partition that is erased, or whose formatting was cut short, and touches no other.
 * The SDK would erase each of its 3024 blocks again, which takes over two minutes.
 */
bool spiffs_format_if_blank(const spiffs_flash_t *flash);
