#include "images.h"

#include "contract.h"
#include "esp_image_format.h"
#include "esp_ota_ops.h"
#include <string.h>

const esp_partition_t *running_slot(void) {
    return esp_ota_get_running_partition();
}

const esp_partition_t *spare_slot(void) {
    return esp_ota_get_next_update_partition(NULL);
}

static esp_partition_pos_t position_of(const esp_partition_t *slot) {
    return (esp_partition_pos_t){.offset = slot->address, .size = slot->size};
}

bool image_verify(const esp_partition_t *slot, char digest[SHA256_HEX_SIZE]) {
    const esp_partition_pos_t position = position_of(slot);
    esp_image_metadata_t image = {0};
    if (esp_image_verify(ESP_IMAGE_VERIFY, &position, &image) != ESP_OK || !image.image.hash_appended)
        return false;
    write_hex(digest, image.image_digest, SHA256_BYTES);
    return true;
}

const char *running_image_digest(void) {
    static char digest[SHA256_HEX_SIZE];
    if (!digest[0]) {
        const esp_partition_pos_t position = position_of(running_slot());
        esp_image_metadata_t image = {0};
        ESP_ERROR_CHECK(esp_image_get_metadata(&position, &image));
        write_hex(digest, image.image_digest, SHA256_BYTES);
    }
    return digest;
}

bool image_is_ours(const esp_partition_t *slot) {
    esp_app_desc_t app;
    return esp_ota_get_partition_description(slot, &app) == ESP_OK &&
           strncmp(app.project_name, PROJECT_NAME, sizeof app.project_name) == 0;
}
