#include "wipe.h"

#include "esp_log.h"
#include "esp_partition.h"
#include "esp_task_wdt.h"
#include "images.h"
#include <string.h>
#include <sys/param.h>

#define STEP_BYTES (64 * 1024)

/** Kept at the end of the core dump's partition, since NVS may be full, and is among what is erased. */
static const char WORD[16] = "WIPE THIS BOARD";

static const char TAG[] = "wipe";

static const esp_partition_t *find(esp_partition_subtype_t subtype) {
    const esp_partition_t *partition = esp_partition_find_first(ESP_PARTITION_TYPE_DATA, subtype, NULL);
    ESP_ERROR_CHECK(partition ? ESP_OK : ESP_ERR_NOT_FOUND);
    return partition;
}

/** A failure is a crash: the board must not come up as wiped with the owner's keys still in it. */
static void erase(const esp_partition_t *partition) {
    for (size_t at = 0; at < partition->size; at += STEP_BYTES) {
        esp_task_wdt_reset();
        ESP_ERROR_CHECK(esp_partition_erase_range(partition, at, MIN(partition->size - at, STEP_BYTES)));
    }
}

/** Stock's image has its owner's keys compiled in, and a migration or half an update leaves them readable. */
static void erase_foreign_image(void) {
    char digest[SHA256_HEX_SIZE];
    if (!image_is_ours(spare_slot()) || !image_verify(spare_slot(), digest)) erase(spare_slot());
}

void wipe_at_next_boot(void) {
    const esp_partition_t *dump = find(ESP_PARTITION_SUBTYPE_DATA_COREDUMP);
    erase(dump);
    ESP_ERROR_CHECK(esp_partition_write(dump, dump->size - sizeof WORD, WORD, sizeof WORD));
}

void wipe_if_asked(void) {
    const esp_partition_t *dump =
        esp_partition_find_first(ESP_PARTITION_TYPE_DATA, ESP_PARTITION_SUBTYPE_DATA_COREDUMP, NULL);
    char word[sizeof WORD];
    if (!dump || esp_partition_read(dump, dump->size - sizeof word, word, sizeof word) != ESP_OK) return;
    if (memcmp(word, WORD, sizeof word) != 0) return;
    ESP_LOGW(TAG, "Erasing all settings and files. This takes about half a minute.");
    erase(find(ESP_PARTITION_SUBTYPE_DATA_NVS));
    erase(find(ESP_PARTITION_SUBTYPE_DATA_SPIFFS));
    erase_foreign_image();
    erase(dump);
}
