#include "storage.h"

#include "esp_log.h"
#include "esp_partition.h"
#include "esp_spiffs.h"
#include "logic/spiffs_mend.h"

/** Only one is ever open, but the SDK sizes its page cache by this. */
#define MAX_OPEN_FILES 8

static const char TAG[] = "files";
static const esp_partition_t *partition;
static bool is_mounted, has_short_names;

static bool read_flash(size_t offset, void *bytes, size_t length) {
    return esp_partition_read(partition, offset, bytes, length) == ESP_OK;
}

static bool write_flash(size_t offset, const void *bytes, size_t length) {
    return esp_partition_write(partition, offset, bytes, length) == ESP_OK;
}

static spiffs_flash_t flash = {.read = read_flash, .write = write_flash};

static bool mount(void) {
    const esp_vfs_spiffs_conf_t config = {.base_path = MOUNT_POINT, .max_files = MAX_OPEN_FILES};
    return esp_vfs_spiffs_register(&config) == ESP_OK;
}

void storage_start(void) {
    partition = esp_partition_find_first(ESP_PARTITION_TYPE_DATA, ESP_PARTITION_SUBTYPE_DATA_SPIFFS, NULL);
    if (partition) {
        flash.blocks = partition->size / SPIFFS_BLOCK_BYTES;
        // Asked before mounting, which may itself erase a block.
        has_short_names = spiffs_has_short_names(&flash);
        is_mounted = !has_short_names && (mount() || (spiffs_format_if_blank(&flash) && mount()));
    }
    if (is_mounted && spiffs_mend(&flash) > 0) {
        ESP_LOGW(TAG, "Mended a write that a reset had cut short.");
        // So that SPIFFS counts its pages again, and drops its cache.
        is_mounted = esp_vfs_spiffs_unregister(NULL) == ESP_OK && mount();
    }
    if (!is_mounted) ESP_LOGE(TAG, "Storage is left untouched: %s", storage_state());
}

const char *storage_state(void) {
    return is_mounted ? "ready" : has_short_names ? "short-names" : "unmountable";
}

bool storage_is_mounted(void) {
    return is_mounted;
}

bool storage_list(spiffs_visitor_t visit, void *context) {
    return is_mounted && spiffs_list(&flash, visit, context);
}
