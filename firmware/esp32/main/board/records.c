#include "records.h"

#include "esp_log.h"
#include "nvs_text.h"

static const char TAG[] = "settings";

cJSON *record_load(const char *key) {
    char text[MAX_NVS_TEXT_BYTES + 1];
    return nvs_text_load(HOST_NAMESPACE, key, "string", text) == ESP_OK ? cJSON_Parse(text) : NULL;
}

bool record_save(const char *key, cJSON *record) {
    char *text = cJSON_PrintUnformatted(record);
    const esp_err_t error = nvs_text_store(HOST_NAMESPACE, key, "string", text);
    if (error != ESP_OK) ESP_LOGE(TAG, "The %s record cannot be saved: %s", key, esp_err_to_name(error));
    cJSON_free(text);
    cJSON_Delete(record);
    return error == ESP_OK;
}

void record_erase(const char *key) {
    const esp_err_t error = nvs_text_erase(HOST_NAMESPACE, key);
    if (error != ESP_OK) ESP_LOGE(TAG, "The %s record cannot be erased: %s", key, esp_err_to_name(error));
}
